"""The forest that CCG models offer to learners and to the parser."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch

from semparse.ccg.chart.derivation import CcgDerivation, Scored
from semparse.ccg.chart.goal import Goal
from semparse.ccg.chart.hypergraph import Hypergraph
from semparse.ccg.chart.partition import LogPartition
from semparse.ccg.chart.search import Searcher
from semparse.ccg.features.weights import Features
from semparse.ccg.grammar.terms import unflatten
from semparse.ccg.lexicon.copying import Copied
from semparse.meaning.tree import Tree


class SentenceForest:
    """One sentence's chart, which is not filled until it is asked for."""

    def __init__(
        self,
        searcher: Searcher,
        features: Features,
        copied: Copied,
        may_retry: bool,
        graph: Hypergraph | None = None,
    ) -> None:
        """With `may_retry`, a sentence that has no parse is searched again, skipping words."""
        self.codec = copied.codec
        self._searcher, self._features, self._copied, self._graph = searcher, features, copied, graph
        self._may_retry, self._may_skip = may_retry, searcher.settings.skipping

    def whole(self) -> Hypergraph:
        if self._graph is None:
            self._graph = self.search(self._may_skip)
            if self._may_retry and not self._may_skip and not len(self._graph.roots):
                self._graph, self._may_skip = self.search(True), True
        return self._graph

    def constrained(self, meaning: Tree) -> Hypergraph:
        """A meaning that is in the chart keeps its derivations there, so its probability is at most 1."""
        graph, goal = self.whole(), Goal.of(meaning, self.codec, self._searcher.workspace())
        roots = graph.roots[graph.items["digest"][graph.roots] == (goal.digest if goal else 0)]
        return graph.under(roots) if len(roots) or not goal else self.search(self._may_skip, goal)

    def search(self, may_skip: bool, goal: Goal | None = None) -> Hypergraph:
        searcher, copied = self._searcher, self._copied
        graph = searcher.search(searcher.request(copied.reading, may_skip, goal), self._features.scorer())
        if not copied.places:
            return graph
        terms = [unflatten(graph.nodes, start) for start in graph.items["term"][graph.roots]]
        is_allowed = np.array([copied.allows(self.codec.meaning(term)) for term in terms], bool)
        return graph.under(graph.roots[is_allowed])


class CcgForest:
    def __init__(
        self, features: Features, sentences: Sequence[SentenceForest], meanings: Sequence[Tree] | None = None
    ) -> None:
        self._features, self._sentences, self._meanings = features, sentences, meanings

    @cached_property
    def graphs(self) -> list[Hypergraph]:
        if self._meanings is None:
            return [sentence.whole() for sentence in self._sentences]
        return list(map(SentenceForest.constrained, self._sentences, self._meanings))

    def best(self, k: int) -> list[list[CcgDerivation]]:
        scorer, found = self._features.scorer(), []
        for sentence, graph in zip(self._sentences, self.graphs, strict=True):
            scored, codec = Scored.of(graph, scorer), sentence.codec
            found.append([CcgDerivation(scored, root, codec) for root in scored.ranked_roots()[:k]])
        return found

    def log_partition(self) -> torch.Tensor:
        head, graphs = self._features.head, self.graphs
        if not any(len(graph.edges) for graph in graphs):
            return torch.full((len(graphs),), -torch.inf, device=head.device)
        rows = self._features.rows.numbers(np.concatenate([graph.features for graph in graphs]))
        sizes = np.concatenate([np.diff(graph.offsets()) for graph in graphs])
        # A feature without a row weighs nothing, and leaving it out keeps the gradient small.
        offsets = np.concatenate([[0], np.cumsum(rows > 0)])[np.cumsum(sizes) - sizes]
        scores = head(
            torch.from_numpy(rows[rows > 0]).to(head.device), torch.from_numpy(offsets).to(head.device)
        )
        totals: torch.Tensor = LogPartition.apply(scores[:, 0], graphs)  # type: ignore[no-untyped-call]
        return totals

    def constrained(self, meanings: Sequence[Tree]) -> "CcgForest":
        return CcgForest(self._features, self._sentences, meanings)
