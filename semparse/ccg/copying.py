"""Values that training never showed, copied from the sentence as names that last for one parse."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from semparse.ccg.codec import Codec
from semparse.ccg.lexicon import Copy, Lexicon, Phrase
from semparse.ccg.search import Reading
from semparse.ccg.symbols import Symbol
from semparse.ccg.words import Words
from semparse.data.spelling import NUMBER, Spelling, constant, occurrences, spellings
from semparse.data.tokens import Sentence
from semparse.data.training_set import Pair
from semparse.meaning.notation import unquote
from semparse.meaning.tree import Tree

_LEAST_TEXT_VALUES = 3
_ANYWHERE = ""
"""The place of a constant that declares its type, which the chart checks."""


class Kind(NamedTuple):
    """Constants that training shows being spelled from the sentence."""

    place: str
    is_number: bool
    spelling: Spelling
    stand_in: int
    """The lexeme of a known value, which lends a copy its type and templates."""
    cues: list[str]
    """The words seen just before and just after a value."""


class _Use(NamedTuple):
    lexeme: int
    spellings: list[Spelling]
    cues: list[str]


class Copied(NamedTuple):
    """A sentence with its copies, and a codec that knows their constants."""

    reading: Reading
    codec: Codec
    places: dict[str, set[str]]
    """Where each new constant may go."""

    def allows(self, meaning: Tree) -> bool:
        return all(
            label not in self.places or self.places[label] & {place, _ANYWHERE}
            for place, label in _leaves(meaning, self.codec)
        )


def fit_kinds(pairs: Sequence[Pair], codec: Codec, lexicon: Lexicon) -> list[Kind]:
    """Group the spelled names by declared type, or else by their place in the meaning."""
    groups: dict[tuple[str, str, bool], list[_Use]] = defaultdict(list)
    for sentence, meaning in pairs:
        for place, label in _leaves(meaning, codec):
            number = codec.symbols.find(Symbol(label)) or 0
            for start, stop in occurrences(sentence, label):
                words = sentence.tokens[start:stop]
                lexeme = lexicon.lexemes_of(words).get((number,))
                if lexeme and (found := list(spellings(label, sentence.typed(start, stop)))):
                    declared = found[-1].suffix.partition(":")[2]
                    is_number = len(words) == 1 and bool(NUMBER.fullmatch(words[0]))
                    groups[_ANYWHERE if declared else place, declared, is_number].append(
                        _Use(lexeme, found, _cues(sentence.tokens, start, stop))
                    )
    everywhere = Counter(each[-2:] for uses in groups.values() for use in uses for each in use.spellings)
    kinds = []
    for (place, _, is_number), uses in sorted(groups.items(), key=lambda group: -len(group[1])):
        values = Counter(use.lexeme for use in uses)
        if is_number or len(values) >= _LEAST_TEXT_VALUES:
            votes = Counter(each for use in uses for each in use.spellings)
            is_bare = codec.language.notation != "brackets" and not uses[0].spellings[0].mark
            # Where a kind's values leave case or spacing open, the other kinds decide.
            ranks = {
                each: (count, everywhere[each[-2:]], is_bare and each.joiner == "_")
                for each, count in votes.items()
            }
            spelling, cues = max(ranks, key=ranks.__getitem__), {cue for use in uses for cue in use.cues}
            kinds.append(Kind(place, is_number, spelling, values.most_common(1)[0][0], sorted(cues)))
    return kinds


def copy_values(
    sentence: Sentence, reading: Reading, kinds: Sequence[Kind], codec: Codec, lexicon: Lexicon, words: Words
) -> Copied:
    """Offer each number, and each run of unknown words, as a value of the kinds that fit it."""
    symbols, numbers = codec.symbols, reading.words.copy()
    copies: dict[tuple[int, int, int], Copy] = {}
    places: dict[str, set[str]] = defaultdict(set)
    variable = re.compile(rf"\$.*|{re.escape(codec.style.first_variable.rstrip('0123456789'))}\d*")
    for start, stop, kind in _candidates(reading, kinds, lexicon):
        label = constant(kind.spelling.write(sentence.typed(start, stop)), codec.language).label
        if codec.language.lambdas and variable.fullmatch(unquote(label)):
            continue
        (known,) = lexicon.lexemes[kind.stand_in].constants
        if (number := symbols.find(Symbol(label))) is None:
            symbols = symbols.fork() if symbols is codec.symbols else symbols
            number = symbols.add_like(label, known)
        if (number,) in lexicon.lexemes_of(reading.tokens[start:stop]):
            continue
        if number >= len(codec.symbols.symbols):
            places[symbols.symbols[number].label].add(kind.place)
        copies.setdefault((start, stop, number), Copy(start, stop, kind.stand_in, number))
        span = numbers[start + 1 : stop + 1]
        span[span == 0] = words.number(symbols.family_of(known))
    return Copied(
        reading._replace(words=numbers, copies=tuple(copies.values())),
        codec if symbols is codec.symbols else Codec(codec.language, codec.style, symbols),
        places,
    )


def _candidates(reading: Reading, kinds: Sequence[Kind], lexicon: Lexicon) -> Iterator[tuple[int, int, Kind]]:
    """Text needs a cue beside it, or every unknown word would be taken for a name."""
    tokens = reading.tokens
    if not kinds or not lexicon.matches(tokens):
        return
    named = {position for start, stop, _ in lexicon.name_matches(tokens) for position in range(start, stop)}
    numerals = [position for position, token in enumerate(tokens) if NUMBER.fullmatch(token)]
    spans = [(position, position + 1, True) for position in numerals]
    is_new = [
        not reading.words[position + 1] and position not in named and position not in numerals
        for position in range(len(tokens))
    ]
    for is_unknown, run in groupby(range(len(tokens)), is_new.__getitem__):
        if is_unknown:
            positions = list(run)
            spans.append((positions[0], positions[-1] + 1, False))
    for start, stop, is_number in spans:
        cues = set(_cues(tokens, start, stop))
        inner = [position for position in range(start, stop) if tokens[position] not in ("'", '"')]
        for kind in sorted(kinds, key=lambda kind: cues.isdisjoint(kind.cues)):
            if inner and kind.is_number == is_number and (is_number or not cues.isdisjoint(kind.cues)):
                yield inner[0], inner[-1] + 1, kind


def _cues(tokens: Phrase, start: int, stop: int) -> list[str]:
    return [f"{word} _" for word in tokens[:start][-1:]] + [f"_ {word}" for word in tokens[stop : stop + 1]]


def _leaves(meaning: Tree, codec: Codec) -> Iterator[tuple[str, str]]:
    """Yield each leaf's place and label."""
    for node in meaning.nodes():
        is_list = node.label in codec.style.variadic or node.label in codec.language.unordered
        for position, child in enumerate(node.children):
            if not child.children:
                yield f"{node.label}#{0 if is_list else position}", child.label
