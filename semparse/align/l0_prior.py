"""The M-step under a smoothed l0 prior, by projected gradient descent (Vaswani et al. 2012).

Each word minimises -sum(count * log t) - alpha * sum(exp(-t / beta)) over the simplex. Words are
independent, so all of them step together, over flat arrays in which each word's cells are adjacent.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_DESCENT_STEPS = 50
_STEP_SIZE = 0.5
_BACKTRACKS = 20
_SHRINK = 0.5
_SUFFICIENT_DECREASE = 0.5
_TOLERANCE = 1e-6
_FLOOR = 1e-100
"""Keeps logarithms and gradients finite as probabilities vanish."""


class Rows(NamedTuple):
    """Cells grouped by word: how many each word has, and where they start."""

    sizes: Indices
    starts: Indices

    @classmethod
    def of(cls, sizes: Indices) -> "Rows":
        return cls(sizes, np.cumsum(sizes) - sizes)

    def sum(self, cells: Floats) -> Floats:
        return np.add.reduceat(cells, self.starts)

    def spread(self, per_word: Floats) -> Floats:
        return np.repeat(per_word, self.sizes)

    def select(self, keep: NDArray[np.bool_]) -> tuple["Rows", Indices]:
        """Return the rows that are kept, and the positions of their cells."""
        return Rows.of(self.sizes[keep]), np.flatnonzero(np.repeat(keep, self.sizes))


class L0Prior(NamedTuple):
    alpha: float
    beta: float

    def maximise(self, table: Floats, counts: Floats, rows: Rows) -> Floats:
        """Improve every word's distribution, starting from `table`. None ever gets worse."""
        table, cells = table.copy(), np.arange(len(table))
        for _ in range(_DESCENT_STEPS):
            table[cells], gains = self._step(table[cells], counts[cells], rows)
            rows, moving = rows.select(gains > _TOLERANCE)
            cells = cells[moving]
            if not len(cells):
                break
        return table

    def cost(self, table: Floats, counts: Floats, rows: Rows) -> Floats:
        return -rows.sum(counts * np.log(table) + self.alpha * np.exp(-table / self.beta))

    def _step(self, table: Floats, counts: Floats, rows: Rows) -> tuple[Floats, Floats]:
        """Search back along the projected gradient by Armijo's rule, and keep the best point tried."""
        gradient = self.alpha / self.beta * np.exp(-table / self.beta) - counts / table
        direction = project_onto_simplex(table - _STEP_SIZE * gradient, rows) - table
        slopes, costs = rows.sum(gradient * direction), self.cost(table, counts, rows)
        gains, lengths = np.zeros(len(costs)), np.zeros(len(costs))
        searching, words, cells = rows, np.arange(len(costs)), np.arange(len(table))
        for length in _SHRINK ** np.arange(1, _BACKTRACKS + 1):
            trial = np.maximum(table[cells] + length * direction[cells], _FLOOR)
            gain = costs[words] - self.cost(trial, counts[cells], searching)
            better = gain > gains[words]
            gains[words[better]], lengths[words[better]] = gain[better], length
            unsatisfied = gain < -_SUFFICIENT_DECREASE * length * slopes[words]
            searching, kept = searching.select(unsatisfied)
            words, cells = words[unsatisfied], cells[kept]
            if not len(words):
                break
        return np.maximum(table + rows.spread(lengths) * direction, _FLOOR), gains


def project_onto_simplex(points: Floats, rows: Rows) -> Floats:
    """Find each row's nearest distribution, by Michelot's (1986) algorithm, which needs no sort."""
    points = points - rows.spread(np.maximum.reduceat(points, rows.starts))  # for precision
    support = points > -1
    while True:
        thresholds = rows.spread((rows.sum(points * support) - 1) / rows.sum(support.astype(np.float64)))
        smaller = support & (points > thresholds)
        if np.array_equal(smaller, support):
            return np.maximum(points - thresholds, 0)
        support = smaller
