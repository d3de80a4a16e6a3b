"""The best derivation under a root of a hypergraph."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.ccg.chart.hypergraph import Hypergraph
from semparse.ccg.chart.layout import ENTRY_STEP, SKIP_STEP
from semparse.ccg.features.kinds import fields
from semparse.ccg.features.weights import Scorer
from semparse.ccg.grammar.codec import Codec
from semparse.ccg.grammar.rules import RULE_NAMES
from semparse.ccg.grammar.syntax import write_syntax
from semparse.ccg.grammar.terms import Category, unflatten
from semparse.ccg.kernels.compiling import Array
from semparse.ccg.kernels.hashing import numbers
from semparse.ccg.lexicon.entries import Entry
from semparse.meaning.tree import Tree
from semparse.scoring.forest import Step


class Scored(NamedTuple):
    """A hypergraph under one set of weights."""

    graph: Hypergraph
    offsets: Array
    rows: Array
    edge_scores: Array
    best: Array
    chosen: Array

    @classmethod
    def of(cls, graph: Hypergraph, scorer: Scorer) -> "Scored":
        offsets, rows = graph.offsets(), numbers(scorer.slots, graph.features)
        sums = np.concatenate([[0.0], np.cumsum(scorer.weights[rows], dtype=np.float64)])
        edge_scores = np.diff(sums[offsets])
        return cls(graph, offsets, rows, edge_scores, *graph.viterbi(edge_scores))

    def ranked_roots(self) -> list[int]:
        return [
            int(root) for root in self.graph.roots[np.argsort(-self.best[self.graph.roots], kind="stable")]
        ]

    def walk(self, item: int) -> Iterator[tuple[int, int, int]]:
        """Yield the (item, label, edge) of each step in an item's best derivation."""
        stack = [item]
        while stack:
            if item := stack.pop():
                edge = int(self.chosen[item])
                _, left, right, label, _ = self.graph.edges[edge].item()
                yield item, label, edge
                stack += (right, left)

    def entries(self, item: int) -> list[Entry]:
        pairings = [self.offsets[edge] for _, label, edge in self.walk(item) if label == ENTRY_STEP]
        return [Entry(*fields(pairing)[1:3]) for pairing in self.graph.features[pairings].tolist()]

    def skipped(self, item: int) -> list[int]:
        """Return the positions of the words that an item's best derivation skips."""
        return [
            int(self.graph.items[gap]["stop"]) - 1 for gap, label, _ in self.walk(item) if label == SKIP_STEP
        ]

    def category(self, item: int) -> Category:
        found = self.graph.items[item]
        return Category(int(found["syntax"]), unflatten(self.graph.nodes, found["term"]))


class CcgDerivation:
    """Holds only its own edges, so that a kept parse does not keep a whole chart."""

    def __init__(self, scored: Scored, root: int, codec: Codec) -> None:
        self.score = float(scored.best[root])
        self._codec = codec
        self._term = scored.category(root).term
        steps = list(scored.walk(root))
        self._rows = np.concatenate(
            [scored.rows[scored.offsets[edge] : scored.offsets[edge + 1]] for _, _, edge in steps]
        )
        self._length = int(scored.graph.items[root]["stop"])
        self._steps = []
        for item, label, _ in steps:
            if label >= 0 or label == ENTRY_STEP:
                *_, syntax, term, start, stop = scored.graph.items[item].item()
                nodes = scored.graph.nodes[term : term + scored.graph.nodes[term]["size"]].copy()
                self._steps.append((label, syntax, nodes, start, stop))

    @cached_property
    def meaning(self) -> Tree:
        return self._codec.meaning(self._term)

    def features(self) -> NDArray[np.int64]:
        return np.asarray(self._rows[self._rows > 0])

    def steps(self) -> Step:
        """A word that no step covers was skipped."""
        built: list[Step] = []
        for label, syntax, nodes, start, stop in reversed(self._steps):
            text = (
                f"{write_syntax(syntax)} : {self._codec.symbols.write(unflatten(nodes), self._codec.blanks)}"
            )
            if label == ENTRY_STEP:
                built.append(Step(text, start, stop))
            else:
                left, right = built.pop(), built.pop()
                built.append(Step(f"{RULE_NAMES[label]} {text}", left.start, right.end, (left, right)))
        return built[0]._replace(start=0, end=self._length)
