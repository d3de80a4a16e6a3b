"""A filled chart, packed into the flat arrays that the compiled search reads."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.hybrid.chart.candidates import Candidates
from semparse.hybrid.chart.compiled_max import NO_CHOICES, to_host
from semparse.hybrid.chart.inside import Chart, Potentials
from semparse.hybrid.chart.potentials import BatchScores
from semparse.hybrid.chart.semiring import Semiring, Table

_NO_CONTEXTS = np.empty((0, 0, 0, 0), np.float32)


class Tables(NamedTuple):
    """Spans are numbered by width, then by start."""

    unary: int
    binary: int
    lengths: NDArray[np.int64]
    inside: NDArray[np.float32]  # [symbols, rounds + 1, spans, batch]
    holes: NDArray[np.float32]  # [slots, contexts, spans, batch]
    words: NDArray[np.float32]
    patterns: NDArray[np.float32]
    roots: NDArray[np.float32]
    edges: NDArray[np.float32]
    choices: NDArray[np.int64]  # empty if choice c is symbol c
    before: NDArray[np.float32]  # empty without contexts
    after: NDArray[np.float32]
    symbols: NDArray[np.int64]
    """[rows, batch?]: the grammar's number for the symbol in each row of the chart."""
    fragments: NDArray[np.int64]
    """By that number: equal for symbols that build the same meaning; negative if the span decides it."""

    @classmethod
    def of(
        cls,
        potentials: Potentials,
        chart: Chart,
        semiring: Semiring,
        scores: BatchScores,
        candidates: Candidates,
    ) -> "Tables":
        potentials = potentials.converted(to_host)

        def packed(tables: list[list[Table]]) -> NDArray[np.float32]:
            whole = to_host(semiring.concatenate(list(chain(*tables)), 1))
            rows, spans, batch = whole.shape
            return whole.reshape(rows, len(tables), spans // len(tables), batch)

        return cls(
            potentials.unary,
            potentials.binary,
            scores.lengths,
            packed(chart.inside),
            packed(chart.holes),
            potentials.words,
            potentials.patterns,
            potentials.roots,
            potentials.edges,
            NO_CHOICES if potentials.choices is None else potentials.choices,
            _NO_CONTEXTS if potentials.before is None else potentials.before,
            _NO_CONTEXTS if potentials.after is None else potentials.after,
            np.ascontiguousarray(candidates.symbols),
            scores.features.grammar.fragments,
        )
