"""NEW-LEX: the entries that would most improve an example's best correct parse (Kwiatkowski et al. 2010).

A node of the parse is replaced by one entry (a merge) or by a split. A half that is not already in the
chart is split again, so one visit takes a new sentence all the way down to its words.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semparse.ccg.chart import PAD_STEP, Request
from semparse.ccg.compiled import Array
from semparse.ccg.derivation import Scored
from semparse.ccg.factoring import NUMBERED, Factored, Factoring, Template, filled, holes
from semparse.ccg.features import Scorer
from semparse.ccg.search import Goal, Searcher
from semparse.ccg.settings import InductionSettings
from semparse.ccg.split_scores import COVER, HALF, Evidence, Splits, Target, gather, lexeme_base, score_halves
from semparse.ccg.splitting import Splitter
from semparse.ccg.syntax import DIGIT, ENTITY, PROPERTY, arguments
from semparse.ccg.terms import NODE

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


def _awkwardness(syntax: int, settings: InductionSettings) -> float:
    """Charge for each slash, and again for each atom but NP and S|NP."""
    slots = arguments(syntax)
    unusual = sum(each not in (ENTITY, PROPERTY) for each in (*slots, syntax // DIGIT ** len(slots)))
    return settings.slash_cost * (len(slots) + unusual)


def template_base(template: Template, settings: InductionSettings) -> float:
    """Return a template's log-probability before any counts."""
    constants = sum(head > 0 for head, _, _ in template.rows)
    return -_awkwardness(template.syntax, settings) - settings.constant_cost * constants


def template_splits(template: Template, searcher: Searcher) -> Splits:
    """Split a template with its holes numbered, so that the result serves for any constants."""
    symbols, limits, settings = searcher.lexicon.symbols, searcher.limits, searcher.settings
    numbered = holes(template, symbols)
    whole = filled(template, range(NUMBERED, NUMBERED + len(numbered)), symbols)
    splitter = Splitter(symbols, limits.conjunction, limits.conjoined, settings.composition, numbered)
    factor = Factoring(symbols, numbered)
    numbers = {factor(whole): 0}
    pairs = [
        [numbers.setdefault(factor(half), len(numbers)) for half in pair]
        for pair in splitter.splits(whole)
        if not (settings.skipping and whole.term in (pair[0].term, pair[1].term))
        and not any(map(splitter.only_conjoins, pair))
    ]
    halves, taken = [], list[int]()
    rows: list[tuple[int, int, int]] = []
    for half, constants in numbers:
        costs = template_base(half, settings.induction), _awkwardness(half.syntax, settings.induction)
        halves.append((half.syntax, len(rows), len(taken), len(taken) + len(constants), *costs))
        rows += half.rows
        taken += constants
    return Splits(
        np.array(halves, HALF),
        np.array(rows, NODE),
        np.array(taken, np.int64) - NUMBERED,
        np.array(pairs, np.int64).reshape(-1, 2),
    )


class Proposer:
    """Searches for new entries for one example, under one chart."""

    def __init__(
        self,
        searcher: Searcher,
        scorer: Scorer,
        request: Request,
        scored: Scored,
        goal: Goal,
        association: Array,
        swallowing: Array,
        splits_of: Callable[[Template], Splits],
        factor: Callable[[Scored, int], Factored],
    ) -> None:
        self._searcher, self._request, self._scored = searcher, request, scored
        self._goal, self._splits_of, self._factor = goal, splits_of, factor
        self._settings = settings = searcher.settings.induction
        self._grammar, self._work = searcher.grammar(), searcher.workspace()
        self._length = length = len(request.words) - 2
        constants = list(dict.fromkeys(goal.constants))
        self._columns = {constant: column for column, constant in enumerate(constants)}
        items, matches = scored.graph.items, len(request.matches) - 1
        order = np.argsort(items["digest"], kind="stable")
        self._evidence = Evidence(
            np.array(constants, np.int64),
            association,
            swallowing,
            np.empty((length + 1, length + 1)),
            np.empty(length),
            np.empty(matches),
            np.empty(matches, np.int64),
            items.take(order),
            items["digest"][order],
            searcher.lexicon.template_index.slots,
            float(settings.weights.lexeme),
            float(settings.weights.template),
            float(settings.weights.association),
            float(settings.no_constant_cost),
        )
        gather(self._grammar, scorer, request, self._evidence, np.empty(8, np.int64))
        self._table, self._nodes = (
            np.empty((length + 1, length + 1), COVER),
            np.empty(self._work.limit + 8, NODE),
        )
        self._options: dict[Proposal, Options] = {}
        self._analyses: dict[tuple[Proposal, int], Analysis] = {}

    def moves(self) -> Iterator[tuple[Proposal, ...]]:
        """Yield the entries of the moves that raise the parse's score, most promising first."""
        width, gains = self._settings.width, []
        if not len(self._scored.graph.roots):
            whole = Factoring(self._searcher.lexicon.symbols)(self._goal.category)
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
                        yield Proposal(start, stop, _half(splits, half, node.category))

    @cached_property
    def _nodes_of_parse(self) -> list[tuple[Proposal, float]]:
        scored, nodes = self._scored, []
        for root in scored.graph.roots.tolist():
            for item, label, _ in scored.walk(root):
                if item == root or label >= 0 or label == PAD_STEP:
                    *_, start, stop = scored.graph.items[item].item()
                    nodes.append((Proposal(start, stop, self._factor(scored, item)), scored.best[item]))
        return nodes

    def lexeme_base(self, proposal: Proposal) -> float:
        columns = np.array([self._columns[constant] for constant in proposal.category.constants], np.int64)
        return lexeme_base(self._evidence, proposal.start, proposal.stop, columns, 0, len(columns))

    def _scores(self, node: Proposal) -> Options:
        if node not in self._options:
            start, stop, (template, constants) = node
            splits = self._splits_of(template)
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
                    else self._analyse(Proposal(*span, _half(splits, half, node.category)), max(1, width - 1))
                )
            if parts[0].score + parts[1].score > best.score:
                best = Analysis(parts[0].score + parts[1].score, parts[0].entries + parts[1].entries)
        self._analyses[node, width] = best
        return best


def _leaders(scores: Array, count: int) -> list[tuple[int, int]]:
    """Return the best splits, each with the number of words on its left."""
    splits = np.argsort(-scores.max(1), kind="stable")[:count].tolist()
    return [(split, int(scores[split].argmax()) + 1) for split in splits]


def _half(splits: Splits, index: int, parent: Factored) -> Factored:
    syntax, term, first, last, *_ = splits.halves[index].item()
    rows = splits.nodes[term : term + splits.nodes[term]["size"]].tolist()
    return Factored(
        Template(syntax, tuple(rows)),
        tuple([parent.constants[hole] for hole in splits.holes[first:last].tolist()]),
    )
