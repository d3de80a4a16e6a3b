"""A finished chart as flat arrays, with Viterbi over its edges."""

from typing import NamedTuple

import numpy as np

from semparse.ccg.chart.layout import Chart
from semparse.ccg.kernels.compiling import Array, compiled


class Hypergraph(NamedTuple):
    """Only the edges that lead to a root are kept, each after the edges of its children."""

    items: Array
    nodes: Array
    edges: Array
    features: Array
    roots: Array

    @classmethod
    def of(cls, chart: Chart) -> "Hypergraph":
        """Copy what is needed out of a chart, whose arrays can then be used again."""
        counts = chart.counts[0]
        roots = np.arange(counts["first_root"], counts["items"])
        whole = cls(
            _concatenate((chart.items[: counts["items"]],)),
            _concatenate((chart.nodes[: counts["nodes"]],)),
            chart.edges[: counts["edges"]],
            chart.features[: counts["features"]],
            roots,
        )
        return whole.under(roots)

    def under(self, roots: Array) -> "Hypergraph":
        """Keep the derivations of these items."""
        is_needed = np.zeros(len(self.items), bool)
        is_needed[roots] = True
        edge_count, feature_count = _mark(self.edges, is_needed)
        edges, features = np.empty(edge_count, self.edges.dtype), np.empty(feature_count, np.int64)
        _copy_marked(self.edges, self.features, is_needed, edges, features)
        return Hypergraph(self.items, self.nodes, edges, features, roots)

    def including(self, other: "Hypergraph") -> "Hypergraph":
        """Add another chart's derivations, in place of this one's for the same meanings."""
        if not len(other.roots):
            return self
        items, edges, shift = _concatenate((other.items,)), _concatenate((other.edges,)), len(self.items)
        items["term"] += len(self.nodes)
        edges["features_end"] += len(self.features)
        for field in ("item", "left", "right"):
            edges[field] += shift * (edges[field] > 0)
        own = self.roots[self.items["digest"][self.roots] != other.items["digest"][other.roots[0]]]
        parts = zip(self, (items, other.nodes, edges, other.features, other.roots + shift), strict=True)
        joined = Hypergraph(*map(_concatenate, parts))
        return joined._replace(roots=np.concatenate([own, other.roots + shift]))

    def offsets(self) -> Array:
        """Return where each edge's features start, and where the last's end."""
        return np.concatenate([[0], self.edges["features_end"]])

    def viterbi(self, scores: Array) -> tuple[Array, Array]:
        """Return each item's best score, and the edge that gives it."""
        best, chosen = np.full(len(self.items), -np.inf), np.zeros(len(self.items), np.int64)
        _viterbi(self.edges, scores, best, chosen)
        return best, chosen


@compiled
def _mark(edges: Array, is_needed: Array) -> tuple[int, int]:
    edge_count = feature_count = 0
    for index in range(len(edges) - 1, -1, -1):
        edge = edges[index]
        if is_needed[edge["item"]]:
            is_needed[edge["left"]] = is_needed[edge["right"]] = True
            edge_count += 1
            feature_count += edge["features_end"] - (edges[index - 1]["features_end"] if index else 0)
    return edge_count, feature_count


@compiled
def _copy_marked(
    edges: Array, features: Array, is_needed: Array, new_edges: Array, new_features: Array
) -> None:
    start = count = end = 0
    for index in range(len(edges)):
        edge = edges[index]
        if is_needed[edge["item"]]:
            for feature in range(start, edge["features_end"]):
                new_features[end], end = features[feature], end + 1
            new_edges[count] = edge
            new_edges[count]["features_end"], count = end, count + 1
        start = edge["features_end"]


@compiled
def _viterbi(edges: Array, scores: Array, best: Array, chosen: Array) -> None:
    best[0] = 0.0
    for index in range(len(edges)):
        edge = edges[index]
        score = scores[index] + best[edge["left"]] + best[edge["right"]]
        if score > best[edge["item"]]:
            best[edge["item"]], chosen[edge["item"]] = score, index


def _concatenate(arrays: tuple[Array, ...]) -> Array:
    """NumPy copies records field by field, and raw bytes far faster."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)
