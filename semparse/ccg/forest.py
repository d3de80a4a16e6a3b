"""The forest that CCG models offer to learners and to the parser."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import torch

from semparse.ccg.codec import Codec
from semparse.ccg.derivation import CcgDerivation, Scored
from semparse.ccg.features import Features
from semparse.ccg.hypergraph import Hypergraph, LogPartition
from semparse.meaning.tree import Tree


class CcgForest:
    """Nothing is parsed until it is asked for."""

    def __init__(
        self,
        features: Features,
        codec_of: Callable[[int], Codec],
        parse: Callable[[], list[Hypergraph]],
        constrain: Callable[[Sequence[Tree]], list[Hypergraph]],
    ) -> None:
        self._features, self._codec_of, self._parse, self._constrain = features, codec_of, parse, constrain

    @cached_property
    def graphs(self) -> list[Hypergraph]:
        return self._parse()

    def best(self, k: int) -> list[list[CcgDerivation]]:
        scorer, found = self._features.scorer(), []
        for index, graph in enumerate(self.graphs):
            scored, codec = Scored.of(graph, scorer), self._codec_of(index)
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
        return CcgForest(self._features, self._codec_of, lambda: self._constrain(meanings), self._constrain)
