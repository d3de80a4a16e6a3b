"""How often each entry is in the best parses of the other examples, as a prior on using it.

Likelihood training ranks whole meanings, so it never teaches the beam to drop an entry that leads nowhere,
nor induction to reuse a template. Counts do both. They are smoothed as in a hierarchical Dirichlet process,
and enter the head as features with fixed weights, one for each tenth of a nat.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from semparse.ccg.features import kinds
from semparse.ccg.features.kinds import ENTRY, FILLING, SKIP_WORD, TEMPLATE, WORD, key
from semparse.ccg.kernels.compiling import Array, Table, compiled
from semparse.ccg.kernels.hashing import Index, look_up, mix
from semparse.ccg.settings import InductionSettings, PriorWeights

_STEPS_PER_NAT = 10
_PRIOR_STEPS = 300
_LONGEST_COUNTED = 5
_UNSEEN_SKIP = 0.5


class Counts(NamedTuple):
    """A view of the tally for compiled loops, with the settings that smooth it."""

    slots: Array
    values: Array
    lexeme_smoothing: float
    unvisited_weight: float
    template_smoothing: float
    extra_word_cost: float
    extra_constant_cost: float


class Tally:
    """Each example votes for what its latest best parse uses."""

    def __init__(self) -> None:
        self.votes: dict[str, list[int]] = {}
        self._index = Index()
        self._counts = Table(np.dtype(np.int64))
        self._counts.extend([0])

    def cast(self, voter: str, keys: list[int]) -> None:
        """Replace an example's votes."""
        for ballot, change in ((self.votes.get(voter), -1), (keys, 1)):
            if ballot:
                packed = np.array(ballot, np.int64)
                if new := list(dict.fromkeys(packed[self._index.numbers(packed) == 0].tolist())):
                    self._index.extend(new)
                    self._counts.extend([0] * len(new))
                np.add.at(self._counts.rows, self._index.numbers(packed), change)
        self.votes[voter] = keys

    def view(self, settings: InductionSettings) -> Counts:
        return Counts(
            self._index.slots,
            self._counts.rows,
            float(settings.lexeme_smoothing),
            float(settings.unvisited_weight),
            float(settings.template_smoothing),
            float(settings.extra_word_cost),
            float(settings.extra_constant_cost),
        )


def prior_weights(weights: PriorWeights) -> dict[int, float]:
    """Return the fixed weight of each feature that stands for a log-probability."""
    scales = {
        kinds.LEXEME_PRIOR: weights.lexeme,
        kinds.TEMPLATE_PRIOR: weights.template,
        kinds.SKIP_PRIOR: weights.skip,
        kinds.ASSOCIATION: weights.association,
    }
    return {
        key(kind, step, 0, 0): -scale * step / _STEPS_PER_NAT
        for kind, scale in scales.items()
        if scale
        for step in range(1, _PRIOR_STEPS + 1)
    }


def phrase_votes(hashes: Array) -> list[int]:
    length = len(hashes)
    return [
        _phrase(hashes, start, stop)
        for start in range(length)
        for stop in range(start + 1, min(start + _LONGEST_COUNTED, length) + 1)
    ]


def skip_votes(words: Array, skipped: Iterable[int]) -> list[int]:
    """Count each word of a sentence as seen, and those at some positions as skipped."""
    numbers = words[1:-1].tolist()
    seen = [key(WORD, word, 0, 0) for word in numbers]
    return seen + [key(SKIP_WORD, numbers[position], 0, 0) for position in skipped]


def unvisited_votes(hashes: Array) -> list[int]:
    return [_unvisited(hashes, position) for position in range(len(hashes))]


def entry_votes(lexeme: int, filling: int, template: int) -> list[int]:
    """Template 0 stands for any."""
    pairings = [
        (key(ENTRY, lexeme, each, 0), key(FILLING, filling, each, 0), key(TEMPLATE, each, 0, 0))
        for each in (template, 0)
    ]
    return [*pairings[0], *pairings[1]]


@compiled
def _count(counts: Counts, counted: int) -> float:
    return float(counts.values[look_up(counts.slots, counted)])


@compiled
def _phrase(hashes: Array, start: int, stop: int) -> int:
    hashed = 0
    for position in range(start, min(stop, start + _LONGEST_COUNTED)):
        hashed = mix(hashed + hashes[position])
    return hashed >> 16 | 1


@compiled
def _unvisited(hashes: Array, position: int) -> int:
    """Return the key that counts a word's uses in the examples still to visit. Phrases' keys are odd."""
    return _phrase(hashes, position, position + 1) + 1


@compiled
def lexeme_prior(
    counts: Counts, lexeme: int, base: float, is_name: bool, hashes: Array, start: int, stop: int
) -> float:
    """Return log P(lexeme | its words). `base` is that log-probability before any counts."""
    uses, smoothing = _count(counts, key(ENTRY, lexeme, 0, 0)), counts.lexeme_smoothing
    occurrences = max(uses, _count(counts, _phrase(hashes, start, stop)))
    if not is_name:
        unvisited = np.inf
        for position in range(start, stop):
            unvisited = min(unvisited, _count(counts, _unvisited(hashes, position)))
        smoothing += counts.unvisited_weight * unvisited
    if not is_name and stop - start > 1:
        # A phrase of common words is seldom seen, and would otherwise get a new lexeme for nothing.
        base -= counts.extra_word_cost * (stop - start - 1)
        uses *= np.exp(-counts.extra_word_cost * (stop - start - 1))
        for position in range(start, stop if not uses else start):
            occurrences = max(occurrences, _count(counts, _phrase(hashes, position, position + 1)))
    return float(np.logaddexp(np.log(uses), base + np.log(smoothing)) - np.log(occurrences + smoothing))


@compiled
def template_prior(counts: Counts, lexeme: int, filling: int, template: int, base: float) -> float:
    """Return log P(template | lexeme), backing off to its filling and then to all entries."""
    smoothing, probability = counts.template_smoothing, np.exp(base)
    for own, every in (
        (key(TEMPLATE, template, 0, 0), key(TEMPLATE, 0, 0, 0)),
        (key(FILLING, filling, template, 0), key(FILLING, filling, 0, 0)),
        (key(ENTRY, lexeme, template, 0), key(ENTRY, lexeme, 0, 0)),
    ):
        probability = ((_count(counts, own) if template else 0.0) + smoothing * probability) / (
            _count(counts, every) + smoothing
        )
    return float(np.log(probability))


@compiled
def skip_prior(counts: Counts, word: int) -> float:
    skipped, seen = _count(counts, key(SKIP_WORD, word, 0, 0)), _count(counts, key(WORD, word, 0, 0))
    return float(np.log((skipped + _UNSEEN_SKIP) / (seen + 1)))


@compiled
def prior_feature(kind: int, log_probability: float) -> int:
    return int(key(kind, int(min(max(0.5 - log_probability * _STEPS_PER_NAT, 0.0), _PRIOR_STEPS)), 0, 0))


@compiled
def lexeme_bias(counts: Counts, base: float, constant_count: int) -> float:
    """Return what no count can outweigh, so that a misaligned or unsplit lexeme never becomes entrenched."""
    return base - counts.extra_constant_cost * max(constant_count - 1, 0)
