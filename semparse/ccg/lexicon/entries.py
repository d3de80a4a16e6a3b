"""The lexicon: lexemes, templates, and which of them pair up.

UBL offers a lexeme only the templates that it was induced with. FUBL offers it every template whose holes
its constants fit (Kwiatkowski et al. 2011).
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from semparse.ccg.features.lexical import filling_of
from semparse.ccg.grammar.symbols import Symbols
from semparse.ccg.grammar.syntax import write_syntax
from semparse.ccg.grammar.terms import NODE
from semparse.ccg.kernels.compiling import Array, Table, record
from semparse.ccg.kernels.hashing import Index
from semparse.ccg.lexicon.factoring import Template, fingerprint

MATCH = record(
    start="i8", stop="i8", lexeme="i8", filling="i8", is_name="i8", base="f8", constants="i8", templates="i8"
)
"""A lexeme in a sentence. Its constants and templates start at these offsets and end at the next's."""
Phrase = tuple[str, ...]


class Lexeme(NamedTuple):
    words: Phrase
    constants: tuple[int, ...]


class Entry(NamedTuple):
    lexeme: int
    template: int


class Match(NamedTuple):
    start: int
    stop: int
    lexeme: int


class Copy(NamedTuple):
    """Words read as a constant that no lexeme gives them, with the templates of a stand-in lexeme."""

    start: int
    stop: int
    lexeme: int
    constant: int


class Lexicon:
    """Lexemes and templates are numbered from 1."""

    def __init__(self, symbols: Symbols, is_factored: bool) -> None:
        self.symbols, self.is_factored = symbols, is_factored
        self.lexemes = [Lexeme((), ())]
        self.lexeme_bases = [0.0]
        """Each lexeme's log-probability before any counts."""
        self.templates = [Template(0, ())]
        self.entries: dict[Entry, None] = {}
        self.names: dict[int, None] = {}
        """The lexemes that are names."""
        self.filling = [0]
        """A hash of the families of each lexeme's constants."""
        self.template_index = Index()
        self.template_nodes = Table(NODE)
        self.template_table = Table(record(syntax="i8", term="i8", base="f8"))
        self.template_table.extend([(0, 0, 0.0)])
        self._lexeme_with_filling: dict[int, int] = {}
        self._lexeme_numbers: dict[Lexeme, int] = {}
        self._template_numbers: dict[Template, int] = {}
        self._phrases: dict[Phrase, dict[tuple[int, ...], int]] = {}
        """The lexemes of each phrase. Every prefix of a phrase is here too."""
        self._offers: list[dict[int, None]] = [{}]
        """Each lexeme's templates. In FUBL, lexemes that leave the same holes share one set."""
        self._groups: dict[Hashable, dict[int, None]] = {}

    def lexemes_of(self, words: Phrase) -> dict[tuple[int, ...], int]:
        return self._phrases.get(words, {})

    def entry(self, lexeme: Lexeme, lexeme_base: float, template: Template, template_base: float) -> Entry:
        """Number a lexeme and a template. Sentences see them only after `offer`."""
        if (number := self._lexeme_numbers.get(lexeme)) is None:
            number = self._add_lexeme(lexeme, lexeme_base)
        return Entry(
            number, self._template_numbers.get(template) or self._add_template(template, template_base)
        )

    def offer(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            words, constants = self.lexemes[entry.lexeme]
            self.entries[entry] = self._offers[entry.lexeme][entry.template] = None
            self._phrases[words][constants] = entry.lexeme

    def offers(self, entry: Entry) -> bool:
        words, constants = self.lexemes[entry.lexeme]
        return constants in self._phrases[words] and entry.template in self._offers[entry.lexeme]

    def matches(self, tokens: Phrase) -> list[Match]:
        """Find the lexemes in a sentence."""
        found = []
        for start in range(len(tokens)):
            for stop in range(start + 1, len(tokens) + 1):
                if (lexemes := self._phrases.get(tokens[start:stop])) is None:
                    break
                found += [Match(start, stop, lexeme) for lexeme in lexemes.values()]
        return found

    def name_matches(self, tokens: Phrase) -> Iterator[Match]:
        return (match for match in self.matches(tokens) if match.lexeme in self.names)

    def arrays(self, matches: Iterable[Match | Copy]) -> tuple[Array, Array, Array]:
        """Return MATCH rows in the chart's order (and one to end them), their constants and templates."""
        rows = []
        constants: list[int] = []
        templates: list[int] = []
        for match in sorted(matches, key=lambda match: (match.stop, -match.start)):
            start, stop, lexeme = match[:3]
            rows.append(
                (
                    start,
                    stop,
                    0 if isinstance(match, Copy) else lexeme,  # a copy has no weights or counts of its own
                    self.filling[lexeme],
                    int(lexeme in self.names),
                    self.lexeme_bases[lexeme],
                    len(constants),
                    len(templates),
                )
            )
            constants += (match.constant,) if isinstance(match, Copy) else self.lexemes[lexeme].constants
            templates += self._offers[lexeme]
        rows.append((0, 0, 0, 0, 0, 0.0, len(constants), len(templates)))
        return np.array(rows, MATCH), np.array(constants, np.int64), np.array(templates, np.int64)

    def write_lexeme(self, number: int) -> str:
        words, constants = self.lexemes[number]
        return f"{' '.join(words)} [{', '.join([self.symbols.write_constant(each) for each in constants])}]"

    def write_filling(self, filling: int) -> str:
        constants = self.lexemes[self._lexeme_with_filling[filling]].constants
        return f"[{', '.join(map(self.symbols.family_of, constants))}]"

    def write_template(self, number: int) -> str:
        template = self.templates[number]
        return f"{write_syntax(template.syntax)} : {self.symbols.write(template.term(), {})}"

    def state(self) -> dict[str, Any]:
        template_bases = self.template_table.rows["base"][: len(self.templates)].tolist()
        return {
            "lexemes": list(zip(self.lexemes, self.lexeme_bases, strict=True))[1:],
            "templates": list(zip(self.templates, template_bases, strict=True))[1:],
            "entries": list(self.entries),
            "names": list(self.names),
        }

    def load(self, state: dict[str, Sequence[Any]]) -> None:
        for (words, constants), base in state["lexemes"]:
            self._add_lexeme(Lexeme(tuple(words), tuple(constants)), base)
        for (syntax, rows), base in state["templates"]:
            self._add_template(Template(syntax, tuple(map(tuple, rows))), base)
        self.offer(Entry(*entry) for entry in state["entries"])
        self.names = dict.fromkeys(state["names"])

    def _add_lexeme(self, lexeme: Lexeme, base: float) -> int:
        number, (words, constants) = len(self.lexemes), lexeme
        self.lexemes.append(lexeme)
        self.lexeme_bases.append(base)
        for length in range(1, len(words) + 1):
            self._phrases.setdefault(words[:length], {})
        self._lexeme_numbers[lexeme] = number
        self.filling.append(
            filling_of(np.array(constants, np.int64), 0, len(constants), self.symbols.table.rows)
        )
        self._lexeme_with_filling.setdefault(self.filling[number], number)

        group = tuple([self.symbols.hole[constant] for constant in constants]) if self.is_factored else number
        self._offers.append(self._groups.setdefault(group, {}))
        return number

    def _add_template(self, template: Template, base: float) -> int:
        number = self._template_numbers[template] = len(self.templates)
        self.templates.append(template)
        nodes = template.nodes()
        self.template_table.extend([(template.syntax, self.template_nodes.size, base)])
        self.template_nodes.extend(nodes)
        self.template_index.extend([fingerprint(nodes, 0, template.syntax)])
        return number
