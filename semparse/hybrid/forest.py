"""A batch's hybrid trees: free, pruned or constrained to gold meanings, all through one chart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from semparse.hybrid.chart.candidates import Candidates, of_meanings
from semparse.hybrid.chart.compiled_max import COMPILED_MAX
from semparse.hybrid.chart.constraint import Constraint
from semparse.hybrid.chart.inside import Chart, Potentials, fill
from semparse.hybrid.chart.potentials import BatchScores
from semparse.hybrid.chart.search import search
from semparse.hybrid.chart.semiring import LOG, MAX, POSSIBLE, Semiring
from semparse.hybrid.chart.tables import Tables
from semparse.hybrid.derivation import HybridTree, Source
from semparse.meaning.tree import Tree

_MAX_EXTRA_DERIVATIONS = 256
"""How far past k to look when derivations turn out to repeat a meaning or to be ill formed."""


@dataclass
class HybridForest:
    sources: Sequence[Source]
    scores: BatchScores
    candidates: Candidates
    training: bool
    """Learners must see ill-formed meanings, to learn to avoid them."""

    def best(self, k: int) -> list[list[HybridTree]]:
        semiring = COMPILED_MAX if self.scores.features.head.device.type == "cpu" else MAX
        potentials = self._potentials.converted(semiring.take)  # made with gradients, for `log_partition`
        with torch.no_grad():
            chart = fill(potentials, semiring)
            tables = Tables.of(potentials, chart, semiring, self.scores, self.candidates)
        totals = chart.total.tolist()
        found: list[list[HybridTree]] = [[] for _ in self.sources]
        pending, asked = list(range(len(found))), k
        while pending and asked <= 2 * k + _MAX_EXTRA_DERIVATIONS:
            trees = self._search(tables, totals, pending, asked)
            for sentence in pending:
                found[sentence] = self._distinct(trees[sentence])[:k]
            pending = [s for s in pending if len(found[s]) < k and len(trees[s]) == asked]
            asked *= 2
        return found

    def log_partition(self) -> Tensor:
        total = self.fill(LOG).total
        return torch.where(total > POSSIBLE, total, -torch.inf)

    def constrained(self, meanings: Sequence[Tree]) -> "HybridForest":
        grammar = self.scores.features.grammar
        golds = [
            Constraint(grammar, source.arguments, source.lexicon, source.reading).derivations(meaning)
            for source, meaning in zip(self.sources, meanings, strict=True)
        ]
        readings = [source.reading for source in self.sources]
        return replace(self, candidates=of_meanings(readings, golds), training=True)

    @cached_property
    def _potentials(self) -> Potentials:
        return self.scores.potentials(self.candidates)

    def fill(self, semiring: Semiring) -> Chart:
        return fill(self._potentials.converted(semiring.take), semiring)

    def _search(
        self, tables: Tables, totals: list[float], sentences: list[int], k: int
    ) -> dict[int, list[HybridTree]]:
        spans, regrets, nodes = search(tables, np.array(sentences), k)
        trees: dict[int, list[HybridTree]] = {sentence: [] for sentence in sentences}
        for (sentence, first, stop), regret in zip(spans, regrets, strict=True):
            trees[sentence].append(
                HybridTree(self.sources[sentence], nodes[first:stop], totals[sentence] - regret)
            )
        return trees

    def _distinct(self, trees: list[HybridTree]) -> list[HybridTree]:
        kept = [tree for tree in trees if self.training or tree.well_formed]
        if len(kept) < 2:
            return kept
        by_meaning: dict[Tree, HybridTree] = {}
        for tree in kept:
            by_meaning.setdefault(tree.source.lexicon.language.canonical(tree.meaning), tree)
        return list(by_meaning.values())
