"""How strongly each word is tied to each constant before training."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from semparse.align.model1 import NULL, AlignmentSettings, translation_table
from semparse.ccg.grammar.symbols import guess_words
from semparse.ccg.kernels.compiling import Array
from semparse.ccg.lexicon.entries import Lexicon, Phrase
from semparse.ccg.lexicon.words import Example, expressed_names, positions_outside

_WEAKEST = 0.001
_LEAST_LIFT = 0.05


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
            positions, unnamed = _outside_names(lexicon, tokens, constants)
            pairs.append(([tokens[position] for position in positions], unnamed))
        lift = _lifts(pairs)
        backward = translation_table([(constants, words) for words, constants in pairs], settings)
        strengths: dict[str, dict[str, float]] = {}
        for (word, constant), forward in translation_table(pairs, settings).items():
            if word == NULL:
                continue
            strength = math.sqrt(forward * backward.get((constant, word), 0.0)) * lift[word, constant]
            if strength > _WEAKEST:
                strengths.setdefault(constant, {})[word] = round(strength, 4)
        for constant, words in strengths.items():
            if (spelled := guess_words(lexicon.symbols.symbols[int(constant)].label)) in words:
                words[spelled] = max(words.values())
        return cls(strengths)

    def unaligned(self, tokens: Phrase, constants: Sequence[int], lexicon: Lexicon) -> list[int]:
        """Return the positions left once the names, and each other constant's strongest tie, are taken."""
        positions, unnamed = _outside_names(lexicon, tokens, constants)
        taken = set()
        for constant, uses in Counter(unnamed).items():
            ties = self.strengths.get(constant, {})
            tied = [position for position in positions if tokens[position] in ties]
            taken.update(sorted(tied, key=lambda position: -ties[tokens[position]])[:uses])
        return [position for position in positions if position not in taken]

    def by_span(self, tokens: Phrase, constants: Sequence[int], lexicon: Lexicon) -> Array:
        """Return [start, stop, constant]: the strongest tie to a word of the span; 1 if it has the name."""
        length = len(tokens)
        table = np.zeros((length + 1, length + 1, len(constants)))
        rows = [self.strengths.get(str(constant), {}) for constant in constants]
        positions = np.arange(length)
        table[positions, positions + 1] = [[row.get(token, 0.0) for row in rows] for token in tokens]
        for start, stop, lexeme in expressed_names(lexicon, tokens, constants):
            columns = [constants.index(constant) for constant in lexicon.lexemes[lexeme].constants]
            table[start, stop, columns] = 1.0
        return np.ascontiguousarray(np.maximum.accumulate(np.maximum.accumulate(table, 1)[::-1], 0)[::-1])


def _outside_names(lexicon: Lexicon, tokens: Phrase, constants: Sequence[int]) -> tuple[list[int], list[str]]:
    """Return the positions and the constants that an example's names do not account for."""
    names = expressed_names(lexicon, tokens, constants)
    named = {constant for match in names for constant in lexicon.lexemes[match.lexeme].constants}
    return positions_outside(tokens, names), [str(each) for each in constants if each not in named]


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
