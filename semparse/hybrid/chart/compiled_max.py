"""The max semiring for a CPU. A chart's tables are small, and a NumPy call costs a fraction of torch's."""

from functools import partial
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from torch import Tensor

from semparse.hybrid.chart.semiring import POSSIBLE, ZERO, Semiring, SlotSums, Table

Scores = NDArray[np.float32]

NO_CHOICES = np.empty((0, 0, 0), np.int64)
_FEW_SPANS = 32


def to_host(table: Table) -> NDArray[Any]:
    return np.ascontiguousarray(table.numpy(force=True) if isinstance(table, Tensor) else table)


def _slot_sums(edges: Scores, choices: NDArray[np.int64] | None) -> SlotSums:
    edges = np.ascontiguousarray(edges)
    if choices is None and edges.shape[2:] == (1, 1):
        kernel = partial(_shared_edges, edges.reshape(edges.shape[:2]))
    else:
        kernel = partial(_own_edges, edges, NO_CHOICES if choices is None else choices)
    return lambda scores: kernel(np.ascontiguousarray(scores))


@njit(cache=True)
def _shared_edges(edges: Scores, scores: Scores) -> Scores:
    symbols, starts, batch = scores.shape
    spans = scores.reshape(symbols, starts * batch)
    # The innermost loop must be long to be vectorised, so with few spans it runs over the slots.
    best = _product(spans, edges).T.copy() if starts * batch < _FEW_SPANS else _product(edges, spans)
    return best.reshape(len(best), starts, batch)


@njit(cache=True, fastmath=True)
def _product(sparse: Scores, dense: Scores) -> Scores:
    """Return `sparse.T @ dense` in the max-plus algebra, skipping the impossible entries of `sparse`."""
    best = np.full((sparse.shape[1], dense.shape[1]), ZERO, np.float32)
    for inner in range(len(sparse)):
        for row in range(sparse.shape[1]):
            score = sparse[inner, row]
            if score > POSSIBLE:
                for column in range(dense.shape[1]):
                    best[row, column] = max(best[row, column], score + dense[inner, column])
    return best


@njit(cache=True, fastmath=True)
def _own_edges(edges: Scores, choices: NDArray[np.int64], scores: Scores) -> Scores:
    _, starts, batch = scores.shape
    best = np.full((edges.shape[1], starts, batch), ZERO, np.float32)
    for choice in range(len(edges)):
        for slot in range(edges.shape[1]):
            for start in range(starts):
                at = start if edges.shape[2] > 1 else 0
                for sentence in range(batch):
                    child = choices[choice, slot, sentence] if len(choices) else choice
                    score = edges[choice, slot, at, sentence] + scores[child, start, sentence]
                    best[slot, start, sentence] = max(best[slot, start, sentence], score)
    return best


COMPILED_MAX = Semiring(np.maximum, np.maximum.reduce, _slot_sums, np.concatenate, to_host)
