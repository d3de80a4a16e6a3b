"""NEW-LEX: the entries that would most improve an example's best correct parse (Kwiatkowski et al. 2010).

A node of the parse is replaced by one entry (a merge) or by a split. A half that is not already in the
chart is split again, so one visit takes a new sentence all the way down to its words.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from semparse.ccg.chart.derivation import Scored
from semparse.ccg.chart.goal import Goal
from semparse.ccg.chart.layout import PAD_STEP, Request
from semparse.ccg.chart.search import Searcher
from semparse.ccg.grammar.terms import NODE
from semparse.ccg.induction.evidence import Evidence, lexeme_base
from semparse.ccg.induction.split_scores import COVER, Target, score_halves
from semparse.ccg.induction.template_splits import Splits, template_splits
from semparse.ccg.kernels.compiling import Array
from semparse.ccg.lexicon.factoring import Factored, Factoring

_CACHED_SPLITS, _CACHED_CATEGORIES = 20_000, 100_000
_TIE_BREAK = 0.02
_NODES_TRIED = 3
_WIDE_SEARCH_UP_TO = 300
"""After scoring this many nodes, follow only the most promising split, so long examples stay cheap."""


class Proposal(NamedTuple):
    start: int
    stop: int
    category: Factored


class Options(NamedTuple):
    """A node's splits, their halves' covers, and each split's score and promise at each inner boundary."""

    splits: Splits
    covers: Array
    scores: Array
    promises: Array


class Analysis(NamedTuple):
    score: float
    entries: tuple[Proposal, ...]


class Memo:
    """The splits of each template and the factors of each category, which recur across examples."""

    def __init__(self, searcher: Searcher) -> None:
        self.splits = lru_cache(_CACHED_SPLITS)(partial(template_splits, searcher=searcher))
        self._symbols = searcher.lexicon.symbols
        self._factored: dict[int, Factored] = {}

    def factored(self, scored: Scored, item: int) -> Factored:
        identity = int(scored.graph.items[item]["digest"])
        if identity not in self._factored:
            if len(self._factored) >= _CACHED_CATEGORIES:
                self._factored.clear()
            self._factored[identity] = Factoring(self._symbols)(scored.category(item))
        return self._factored[identity]


class Proposer:
    """Searches for new entries for one example, under one chart."""

    def __init__(
        self, searcher: Searcher, request: Request, scored: Scored, goal: Goal, evidence: Evidence, memo: Memo
    ) -> None:
        self._request, self._scored, self._goal = request, scored, goal
        self._evidence, self._memo = evidence, memo
        self._settings, self._symbols = searcher.settings.induction, searcher.lexicon.symbols
        self._grammar, self._work = searcher.grammar(), searcher.workspace()
        self._length = len(request.hashes)
        self._columns = {constant: column for column, constant in enumerate(evidence.constants.tolist())}
        self._table = np.empty((self._length + 1, self._length + 1), COVER)
        self._nodes = np.empty(self._work.limit + 8, NODE)
        self._options: dict[Proposal, Options] = {}
        self._analyses: dict[tuple[Proposal, int], Analysis] = {}

    def moves(self) -> Iterator[tuple[Proposal, ...]]:
        """Yield the entries of the moves that raise the parse's score, most promising first."""
        width, gains = self._settings.width, []
        if not len(self._scored.graph.roots):
            whole = Factoring(self._symbols)(self._goal.category)
            yield self._analyse(Proposal(0, self._length, whole), width).entries
        for node, score in self._nodes_of_parse:
            _, covers, totals, _ = self._scores(node)
            gain = max(covers[0, 0, -1]["score"], totals.max(initial=-np.inf)) - score
            if gain > self._settings.least_gain:
                gains.append((gain, node))
        for _, node in sorted(gains, key=lambda found: -found[0])[:_NODES_TRIED]:
            yield self._analyse(node, width).entries

    def near_misses(self) -> Iterator[Proposal]:
        """Yield the entries of the splits and merges that lose only a little: new sentences may need them."""
        for node, score in self._nodes_of_parse:
            splits, covers, totals, _ = self._scores(node)
            least = score - self._settings.near_miss
            merged, _, _, start, stop = covers[0, 0, -1].item()
            if merged > least:
                yield Proposal(start, stop, node.category)
            for split, offset in np.argwhere(totals > least).tolist():
                for side, half in enumerate(splits.pairs[split].tolist()):
                    _, _, is_item, start, stop = covers[half, side, offset + 1].item()
                    if not is_item:
                        yield Proposal(start, stop, splits.half(half, node.category))

    @cached_property
    def _nodes_of_parse(self) -> list[tuple[Proposal, float]]:
        scored, nodes = self._scored, []
        for root in scored.graph.roots.tolist():
            for item, label, _ in scored.walk(root):
                if item == root or label >= 0 or label == PAD_STEP:
                    *_, start, stop = scored.graph.items[item].item()
                    nodes.append(
                        (Proposal(start, stop, self._memo.factored(scored, item)), scored.best[item])
                    )
        return nodes

    def lexeme_base(self, proposal: Proposal) -> float:
        columns = np.array([self._columns[constant] for constant in proposal.category.constants], np.int64)
        return lexeme_base(self._evidence, proposal.start, proposal.stop, columns, 0, len(columns))

    def _scores(self, node: Proposal) -> Options:
        if node not in self._options:
            start, stop, (template, constants) = node
            splits = self._memo.splits(template)
            if stop - start == 1:
                splits = splits._replace(halves=splits.halves[:1], pairs=splits.pairs[:0])
            columns = np.array([self._columns[constant] for constant in constants], np.int64)[splits.holes]
            target = Target(
                splits, columns, self._evidence.constants[columns], start, stop, self._nodes, self._table
            )
            covers = np.empty((len(splits.halves), 2, stop - start + 1), COVER)
            score_halves(self._grammar, self._request, self._evidence, target, self._work, covers)
            left, right = splits.pairs.T
            totals = (
                covers[field][left, 0, 1:-1] + covers[field][right, 1, 1:-1] for field in ("score", "promise")
            )
            self._options[node] = Options(splits, covers, *totals)
        return self._options[node]

    def _analyse(self, node: Proposal, width: int) -> Analysis:
        """Follow a node's best and most promising splits down. Return the best, or the unsplit node."""
        if (node, width) in self._analyses:
            return self._analyses[node, width]
        splits, covers, scores, promises = self._scores(node)
        score, _, _, start, stop = covers[0, 0, -1].item()
        best = Analysis(score, (Proposal(start, stop, node.category),))
        choices = (
            _leaders(scores, width) + _leaders(promises + _TIE_BREAK * scores, width) if scores.size else []
        )
        if len(self._options) > _WIDE_SEARCH_UP_TO:
            choices = choices[-width:][:1]
        for split, offset in dict.fromkeys(choices):
            parts = []
            for side, span in enumerate(
                [(node.start, node.start + offset), (node.start + offset, node.stop)]
            ):
                half = splits.pairs[split, side]
                score, _, is_item, _, _ = covers[half, side, offset].item()
                parts.append(
                    Analysis(score, ())
                    if is_item
                    else self._analyse(Proposal(*span, splits.half(half, node.category)), max(1, width - 1))
                )
            if parts[0].score + parts[1].score > best.score:
                best = Analysis(parts[0].score + parts[1].score, parts[0].entries + parts[1].entries)
        self._analyses[node, width] = best
        return best


def _leaders(scores: Array, count: int) -> list[tuple[int, int]]:
    """Return the best splits, each with the number of words on its left."""
    splits = np.argsort(-scores.max(1), kind="stable")[:count].tolist()
    return [(split, int(scores[split].argmax()) + 1) for split in splits]
