"""Words as features see them, and how strongly each is tied to each constant before training."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from os.path import commonprefix
from zlib import crc32

import numpy as np

from semparse.align.model1 import NULL, AlignmentSettings, translation_table
from semparse.ccg.compiled import Array
from semparse.ccg.lexicon import Lexicon, Match, Phrase
from semparse.ccg.symbols import spelling

_UNKNOWN, _BOUNDARY = "<unknown>", "<boundary>"
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3
_LEAST_PLAIN_SHARE = 0.2
_WEAKEST = 0.001
_LEAST_LIFT = 0.05

Example = tuple[Phrase, Sequence[int]]
"""A sentence and its meaning's constants."""


def expressed_names(lexicon: Lexicon, tokens: Phrase, constants: Collection[int]) -> list[Match]:
    """Return the names in a sentence that its meaning has too."""
    return [
        match
        for match in lexicon.name_matches(tokens)
        if all(constant in constants for constant in lexicon.lexemes[match.lexeme].constants)
    ]


def swallowed_names(lexicon: Lexicon, tokens: Phrase, constants: Collection[int]) -> Array:
    """Return [start, stop]: how many of the meaning's names are in a span that is not itself one."""
    table = np.zeros((len(tokens) + 1, len(tokens) + 1))
    names = expressed_names(lexicon, tokens, constants)
    for named in {lexicon.lexemes[match.lexeme].constants for match in names}:
        covers = np.zeros(table.shape, bool)
        for start, stop, lexeme in names:
            covers[: start + 1, stop:] |= lexicon.lexemes[lexeme].constants == named
        table += covers
    for start, stop, _ in names:
        table[start, stop] = 0
    return table


class Words:
    """A word that is nearly always part of a name is numbered by the name's family."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(words)}
        self._sorted = sorted(words)

    @classmethod
    def fit(cls, examples: Iterable[Example], lexicon: Lexicon) -> "Words":
        seen: Counter[str] = Counter()
        plain: Counter[str] = Counter()
        for tokens, constants in examples:
            seen.update(tokens)
            plain.update(_outside(tokens, expressed_names(lexicon, tokens, constants)))
        kept = [word for word, count in plain.items() if count >= _LEAST_PLAIN_SHARE * seen[word]]
        families = [
            name for name in lexicon.symbols.family_names if name.startswith("<") and name.endswith(">")
        ]
        return cls(list(dict.fromkeys([_UNKNOWN, _BOUNDARY, *families, *kept])))

    def number(self, word: str) -> int:
        """Return zero for an unknown word."""
        return self._numbers.get(word, 0)

    def read(self, tokens: Phrase, lexicon: Lexicon) -> tuple[Phrase, Array, Array]:
        """Return the tokens, each unknown one replaced by a known form of it, their numbers and hashes."""
        named: dict[int, str] = {}
        for start, stop, lexeme in sorted(
            lexicon.name_matches(tokens), key=lambda match: match.start - match.stop
        ):
            family = min(
                (lexicon.symbols.family_of(constant) for constant in lexicon.lexemes[lexeme].constants),
                key=lambda name: name[0] != "<",
                default=_UNKNOWN,
            )
            for position in range(start, stop):
                named.setdefault(position, family)
        known = [
            token if token in self._numbers or position in named else self._inflection(token)
            for position, token in enumerate(tokens)
        ]
        numbers = [
            self._numbers.get(token) or self._numbers.get(named.get(position, _UNKNOWN), 0)
            for position, token in enumerate(known)
        ]
        boundary = self._numbers[_BOUNDARY]
        return (
            tuple(known),
            np.array([boundary, *numbers, boundary], np.int64),
            np.array([crc32(token.encode(errors="replace")) for token in known], np.int64),
        )

    def _inflection(self, token: str) -> str:
        """Find `borders` for `bordered`: a known word that differs only in a short ending."""
        place = bisect_left(self._sorted, token)
        neighbours = self._sorted[max(0, place - 1) : place + 1]
        stem, word = max((len(commonprefix([token, word])), word) for word in neighbours)  # noqa: RUF071
        is_close = stem >= _SHORTEST_STEM and max(len(token), len(word)) - stem <= _LONGEST_ENDING
        return word if is_close and token.isalpha() else token


def _outside(tokens: Phrase, matches: Iterable[Match]) -> list[str]:
    covered = {position for start, stop, _ in matches for position in range(start, stop)}
    return [token for position, token in enumerate(tokens) if position not in covered]


@dataclass
class Associations:
    """The geometric mean of IBM Model 1's t(constant | word) and t(word | constant), times the lift.

    Either table alone ties a rare word or constant to everything near it. Names are left out of both.
    """

    strengths: dict[str, dict[str, float]]
    """By constant's number, then by word."""

    @classmethod
    def fit(
        cls, examples: Iterable[Example], lexicon: Lexicon, settings: AlignmentSettings
    ) -> "Associations":
        pairs = []
        for tokens, constants in examples:
            names = expressed_names(lexicon, tokens, constants)
            named = {constant for match in names for constant in lexicon.lexemes[match.lexeme].constants}
            pairs.append(
                (_outside(tokens, names), [str(constant) for constant in constants if constant not in named])
            )
        lift = _lifts(pairs)
        backward = translation_table([(constants, words) for words, constants in pairs], settings)
        strengths: dict[str, dict[str, float]] = {}
        for (word, constant), forward in translation_table(pairs, settings).items():
            if (
                word != NULL
                and (
                    strength := math.sqrt(forward * backward.get((constant, word), 0.0))
                    * lift[word, constant]
                )
                > _WEAKEST
            ):
                strengths.setdefault(constant, {})[word] = round(strength, 4)
        for constant, words in strengths.items():
            if (spelled := spelling(lexicon.symbols.symbols[int(constant)].label)) in words:
                words[spelled] = max(words.values())
        return cls(strengths)

    def by_span(self, tokens: Phrase, constants: Sequence[int], lexicon: Lexicon) -> Array:
        """Return [start, stop, constant]: the strongest tie to a word of the span; 1 if it has the name."""
        length = len(tokens)
        table = np.zeros((length + 1, length + 1, len(constants)))
        rows = [self.strengths.get(str(constant), {}) for constant in constants]
        positions = np.arange(length)
        table[positions, positions + 1] = [[row.get(token, 0.0) for row in rows] for token in tokens]
        for start, stop, lexeme in expressed_names(lexicon, tokens, constants):
            table[
                start, stop, [constants.index(constant) for constant in lexicon.lexemes[lexeme].constants]
            ] = 1.0
        return np.ascontiguousarray(np.maximum.accumulate(np.maximum.accumulate(table, 1)[::-1], 0)[::-1])


def _lifts(pairs: Sequence[tuple[list[str], list[str]]]) -> dict[tuple[str, str], float]:
    """Return how much of the doubt about a constant each word removes: next to none, for `the`."""
    words = Counter(word for sentence, _ in pairs for word in set(sentence))
    constants = Counter(constant for _, meaning in pairs for constant in set(meaning))
    together = Counter(both for sentence, meaning in pairs for both in product(set(sentence), set(meaning)))
    chance = {constant: count / (len(pairs) + 1) for constant, count in constants.items()}
    return {
        (word, constant): max(_LEAST_LIFT, (count / words[word] - chance[constant]) / (1 - chance[constant]))
        for (word, constant), count in together.items()
    }
