"""Where a sentence mentions values: listed names, numbers, and text to copy."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from semparse.data.spelling import NUMBER, Spelling, constant, occurrences
from semparse.data.tokens import Sentence
from semparse.hybrid.grammar.names import Groups, Mention, Names
from semparse.meaning.language import Language
from semparse.meaning.notation import unquote
from semparse.meaning.tree import Tree

UNKNOWN, NAME, NUMERAL = "<unknown>", "<name>", "<number>"
FORGET_RARE = 0.5
"""How often training treats a word or name that it has once as unknown."""


class Reading(NamedTuple):
    """A sentence with its values found. The lists have an entry per token."""

    sentence: Sentence
    mentions: list[Mention]
    words: list[str]
    """Names, numbers and unknown words are placeholders."""
    stems: list[str]
    """The same, but numbers and unknown words keep their letters."""
    kinds: list[str]
    """The groups of the mention that a token is in."""


@dataclass
class Lexicon:
    language: Language
    names: Names
    numbers: dict[str, Spelling] = field(default_factory=dict)
    """Groups that take any number."""
    copies: dict[str, Spelling] = field(default_factory=dict)
    """Groups that take any span of the sentence."""
    vocabulary: set[str] = field(default_factory=set)
    doubtful: set[tuple[str, ...]] = field(default_factory=set)
    """Phrases that are listed as names but mostly used as plain words, such as `in` for Indiana."""
    rare: set[str] = field(default_factory=set)
    """The words that training has once."""
    forgetting: dict[tuple[str, ...], float] = field(default_factory=dict)
    """How often training must copy each name, as if it were new."""

    def is_number(self, value: Tree) -> bool:
        """Say whether it is a number, and some place takes numbers."""
        return bool(self.numbers) and not value.children and bool(NUMBER.fullmatch(unquote(value.label)))

    def numbered(self, groups_by_constant: Mapping[Tree, Iterable[str]]) -> Groups:
        """Return the groups of names that have a number as a constant."""
        found = (groups for value, groups in groups_by_constant.items() if self.is_number(value))
        return tuple(group for group in dict.fromkeys(chain(*found)) if group not in self.numbers)

    def name_number(self, phrase: tuple[str, ...], number: Tree, numbered: Groups) -> None:
        """Let a phrase such as "seven" stand wherever digits can, and in the `numbered` groups."""
        if numbered:
            self.names.add(phrase, number, numbered)
        for group, spelling in self.numbers.items():
            self.names.add(phrase, Tree(spelling.write(unquote(number.label))), (group,))

    def mentions(self, sentence: Sentence) -> list[Mention]:
        tokens = sentence.tokens
        found: list[Mention] = []
        for start, token in enumerate(tokens):
            found += self.names.starting_at(tokens, start)
            if self.numbers and NUMBER.fullmatch(token):
                for group, spelling in self.numbers.items():
                    found.append(Mention(start, start + 1, group, Tree(spelling.write(token))))
        return found

    def read(self, sentence: Sentence, draws: Sequence[float] = ()) -> Reading:
        """Find the values. Training passes a random number for each token.

        A low one forgets a rare name or word there, so that the model learns how to treat new ones.
        """
        tokens, mentions = sentence.tokens, self.mentions(sentence)
        stems, words = list(tokens), [token if token in self.vocabulary else UNKNOWN for token in tokens]
        if draws:
            lost = {
                m[:2] for m in mentions if draws[m.start] < self.forgetting.get(tokens[m.start : m.end], 0)
            }
            mentions = [mention for mention in mentions if mention[:2] not in lost]
            for start, end in lost:
                stems[start:end] = words[start:end]
            for at, token in enumerate(tokens):
                if token in self.rare and draws[at] < FORGET_RARE:
                    words[at] = UNKNOWN
        kinds = [""] * len(tokens)
        spans: dict[tuple[int, int], dict[str, None]] = {}
        for mention in mentions:
            spans.setdefault(mention[:2], {})[mention.group] = None
        for start, end in sorted(spans, key=lambda span: span[1] - span[0]):  # so that the longest wins
            if tokens[start:end] not in self.doubtful:
                groups = spans[start, end]
                placeholder = NUMERAL if not self.numbers.keys().isdisjoint(groups) else NAME
                words[start:end] = [placeholder] * (end - start)
                if placeholder == NAME:
                    stems[start:end] = words[start:end]
                kinds[start:end] = ["|".join(sorted(groups))] * (end - start)
        return Reading(sentence, mentions, words, stems, kinds)

    def starts(self, sentence: Sentence, mentions: Sequence[Mention], tree: Tree) -> list[int]:
        """Find where the sentence might express the values in a tree."""
        parts = set(self.language.canonical(tree).nodes())
        named = [mention.start for mention in mentions if self.language.canonical(mention.constant) in parts]
        leaves = (node.label for node in tree.nodes() if not node.children)
        return named + [start for label in leaves for start, _ in occurrences(sentence, label)]

    def copy(self, sentence: Sentence, group: str, start: int, end: int) -> Tree:
        return constant(self.copies[group].write(sentence.typed(start, end)), self.language)

    def state(self) -> dict[str, Any]:
        return {
            "numbers": self.numbers,
            "copies": self.copies,
            "vocabulary": sorted(self.vocabulary),
            "doubtful": sorted(self.doubtful),
            "rare": sorted(self.rare),
            "forgetting": list(self.forgetting.items()),
            "names": self.names.state(),
        }

    @classmethod
    def restore(cls, state: dict[str, Any], language: Language) -> "Lexicon":
        numbers, copies = (
            {group: Spelling(*fields) for group, fields in state[key].items()}
            for key in ("numbers", "copies")
        )
        return cls(
            language,
            Names.restore(state["names"], language),
            numbers,
            copies,
            set(state["vocabulary"]),
            set(map(tuple, state["doubtful"])),
            set(state["rare"]),
            {tuple(phrase): share for phrase, share in state["forgetting"]},
        )
