"""Words as the lexicon and the features see them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from os.path import commonprefix
from typing import NamedTuple
from zlib import crc32

import numpy as np

from semparse.ccg.kernels.compiling import Array
from semparse.ccg.lexicon.entries import Copy, Lexicon, Match, Phrase

_UNKNOWN, _BOUNDARY = "<unknown>", "<boundary>"
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3
_LEAST_PLAIN_SHARE = 0.2

Example = tuple[Phrase, Sequence[int]]
"""A sentence and its meaning's constants."""


class Reading(NamedTuple):
    """A sentence as the lexicon and the features see it."""

    tokens: Phrase
    words: Array
    """The number of each token, with a boundary mark at each end."""
    hashes: Array
    """Of each token, for counting phrases."""
    copies: tuple[Copy, ...] = ()


def expressed_names(lexicon: Lexicon, tokens: Phrase, constants: Collection[int]) -> list[Match]:
    """Return the names in a sentence that its meaning has too."""
    return [
        match
        for match in lexicon.name_matches(tokens)
        if all(constant in constants for constant in lexicon.lexemes[match.lexeme].constants)
    ]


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
            names = expressed_names(lexicon, tokens, constants)
            plain.update(tokens[position] for position in positions_outside(tokens, names))
        kept = [word for word, count in plain.items() if count >= _LEAST_PLAIN_SHARE * seen[word]]
        families = [
            name for name in lexicon.symbols.family_names if name.startswith("<") and name.endswith(">")
        ]
        return cls(list(dict.fromkeys([_UNKNOWN, _BOUNDARY, *families, *kept])))

    def number(self, word: str) -> int:
        """Return zero for an unknown word."""
        return self._numbers.get(word, 0)

    def read(self, tokens: Phrase, lexicon: Lexicon) -> Reading:
        """Replace each unknown token with a known form of it, if there is one."""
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
        return Reading(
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


def positions_outside(tokens: Phrase, matches: Iterable[Match]) -> list[int]:
    covered = {position for start, stop, _ in matches for position in range(start, stop)}
    return [position for position in range(len(tokens)) if position not in covered]
