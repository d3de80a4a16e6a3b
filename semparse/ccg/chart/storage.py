"""The memory of a chart. Compiled loops never check bounds, so every size here is a worst case."""

import numpy as np

from semparse.ccg.chart.layout import COUNTS, EDGE, ITEM, POPS_PER_ITEM, RANKED, SPAN, Chart, Request
from semparse.ccg.features.semantic import FEATURES_PER_NODE
from semparse.ccg.grammar.terms import NODE
from semparse.ccg.kernels.compiling import Array
from semparse.ccg.kernels.heap import CANDIDATE
from semparse.ccg.lexicon.factoring import MAX_KEPT


class Storage:
    """Arrays kept between sentences. Fresh pages cost as much as a parse, and untouched ones nothing."""

    def __init__(self) -> None:
        self._arrays: dict[str, Array] = {}

    def chart(self, request: Request, term_size: int, combinators: Array) -> Chart:
        """Return an empty chart whose first nodes are `combinators`. It lasts until the next call."""
        length, beam = len(request.hashes), request.beam
        spans, matches = length * (length + 1) // 2, len(request.matches)
        entries = min(len(request.templates), beam * matches)
        items = 1 + matches + entries + (spans + 1) * (beam + 1)
        edges = items + spans * beam * POPS_PER_ITEM
        features = (
            6 * edges
            + (len(request.constants) + MAX_KEPT * entries) * 3 * (length + 4)
            + (beam + 1) * (term_size * FEATURES_PER_NODE + length)
        )
        chart = Chart(
            np.zeros(1, COUNTS),
            self._room("items", items, ITEM),
            self._room("edges", edges, EDGE),
            self._room("nodes", len(combinators) + (items + 1) * term_size, NODE),
            self._room("features", features, np.dtype(np.int64)),
            self._room("ranked", items, RANKED),
            np.zeros((length + 1, length + 1), SPAN),
            self._room("entries", entries + 1, np.dtype(np.int64)),
            self._room("heap", 2 + len(request.templates) + (length + 1) * beam, CANDIDATE),
            np.zeros((1 << (2 * beam).bit_length(), 2), np.int64),
        )
        chart.items[0], chart.heap[0] = 0, 0
        chart.nodes[: len(combinators)] = combinators
        chart.counts["items"], chart.counts["nodes"] = 1, len(combinators)
        return chart

    def _room(self, name: str, size: int, dtype: np.dtype[np.generic]) -> Array:
        if len(self._arrays.get(name, ())) < size:
            self._arrays[name] = np.empty(size, dtype)
        return self._arrays[name]
