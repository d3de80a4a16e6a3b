"""NEW-LEX: the entries that would most improve an example's best correct parse (Kwiatkowski et al. 2010).

A node of the parse is replaced by one entry (a merge) or by a split. A half that is not already in the
chart is split again, so one visit takes a new sentence all the way down to its words.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from semparse.ccg.chart import PAD_STEP, Request
from semparse.ccg.compiled import Array
from semparse.ccg.derivation import Scored
from semparse.ccg.factoring import NUMBERED, Factored, Factoring, Template, filled, holes
from semparse.ccg.features import Scorer
from semparse.ccg.search import Goal, Searcher
from semparse.ccg.settings import InductionSettings
from semparse.ccg.split_scores import COVER, HALF, Evidence, Splits, gather, new_lexeme_weight, score_halves
from semparse.ccg.splitting import Splitter
from semparse.ccg.syntax import arguments
from semparse.ccg.terms import NODE

_LEAST_GAIN = 1e-3
_NODES_TRIED = 3


class Proposal(NamedTuple):
    start: int
    stop: int
    category: Factored


class Analysis(NamedTuple):
    score: float
    entries: tuple[Proposal, ...]


def template_weight(template: Template, settings: InductionSettings) -> float:
    return -settings.slash_cost * len(arguments(template.syntax))


def template_splits(template: Template, searcher: Searcher) -> Splits:
    """Split a template with its holes numbered, so that the result serves for any constants."""
    symbols, limits, settings = searcher.lexicon.symbols, searcher.limits, searcher.settings
    numbered = holes(template, symbols)
    whole = filled(template, range(NUMBERED, NUMBERED + len(numbered)), symbols)
    splitter = Splitter(symbols, limits.conjunction, limits.conjoined, settings.composition, numbered)
    factor = Factoring(symbols, numbered)
    numbers = {factor(whole): 0}
    pairs = [
        [numbers.setdefault(factor(half), len(numbers)) for half in pair] for pair in splitter.splits(whole)
    ]
    halves, taken = [], list[int]()
    rows: list[tuple[int, int, int]] = []
    for half, constants in numbers:
        initial = template_weight(half, settings.induction) - settings.induction.new_template_cost
        halves.append((half.syntax, len(rows), len(taken), len(taken) + len(constants), initial))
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
        splits_of: Callable[[Template], Splits],
        factor: Callable[[Scored, int], Factored],
    ) -> None:
        self._searcher, self._scorer, self._request, self._scored = searcher, scorer, request, scored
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
            association * settings.association,
            np.empty_like(association),
            np.empty(length),
            np.empty(matches),
            np.empty(matches, np.int64),
            items.take(order),
            items["digest"][order],
            float(settings.extra_word_cost),
            float(settings.extra_constant_cost),
            float(settings.no_constant_cost),
        )
        gather(self._grammar, scorer, request, self._evidence, np.empty(3 * length + 12, np.int64))
        self._table, self._nodes = (
            np.empty((length + 1, length + 1), COVER),
            np.empty(self._work.limit + 8, NODE),
        )
        self._options: dict[Proposal, tuple[Splits, Array, Array]] = {}
        self._analyses: dict[tuple[Proposal, int], Analysis] = {}

    def moves(self) -> Iterator[tuple[Proposal, ...]]:
        """Yield the entries of the moves that raise the parse's score, most promising first."""
        scored, width = self._scored, self._settings.width
        if not len(scored.graph.roots):
            whole = Factoring(self._searcher.lexicon.symbols)(self._goal.category)
            yield self._analyse(Proposal(0, self._length, whole), width).entries
            return
        root, gains = int(scored.graph.roots[0]), []
        for item, label, _ in scored.walk(root):
            if item == root or label >= 0 or label == PAD_STEP:
                *_, start, stop = scored.graph.items[item].item()
                node = Proposal(start, stop, self._factor(scored, item))
                _, covers, totals = self._scores(node)
                gain = max(covers[0, 0, -1]["score"], totals.max(initial=-np.inf)) - scored.best[item]
                if gain > _LEAST_GAIN:
                    gains.append((gain, node))
        for _, node in sorted(gains, key=lambda found: -found[0])[:_NODES_TRIED]:
            yield self._analyse(node, width).entries

    def lexeme_weight(self, proposal: Proposal) -> float:
        columns = np.array([self._columns[constant] for constant in proposal.category.constants], np.int64)
        return new_lexeme_weight(self._evidence, proposal.start, proposal.stop, columns, 0, len(columns))

    def _scores(self, node: Proposal) -> tuple[Splits, Array, Array]:
        """Return a node's splits, their halves' covers, and each split's score at each inner boundary."""
        if node not in self._options:
            start, stop, (template, constants) = node
            splits = self._splits_of(template)
            if stop - start == 1:
                splits = splits._replace(halves=splits.halves[:1], pairs=splits.pairs[:0])
            columns = np.array([self._columns[constant] for constant in constants], np.int64)[splits.holes]
            covers = np.empty((len(splits.halves), 2, stop - start + 1), COVER)
            slots = self._searcher.lexicon.template_index.slots
            score_halves(
                self._grammar,
                slots,
                self._scorer,
                self._request,
                self._evidence,
                splits,
                columns,
                self._evidence.constants[columns],
                start,
                stop,
                self._nodes,
                self._work,
                self._table,
                covers,
            )
            scores = covers["score"]
            self._options[node] = (
                splits,
                covers,
                scores[splits.pairs[:, 0], 0, 1:-1] + scores[splits.pairs[:, 1], 1, 1:-1],
            )
        return self._options[node]

    def _analyse(self, node: Proposal, width: int) -> Analysis:
        """Follow a node's `width` best splits down, and return the best of them or the unsplit node."""
        if (node, width) in self._analyses:
            return self._analyses[node, width]
        splits, covers, totals = self._scores(node)
        score, _, start, stop = covers[0, 0, -1].item()
        best = Analysis(score, (Proposal(start, stop, node.category),))
        tops = totals.max(1, initial=-np.inf)
        for split in np.argsort(-tops, kind="stable")[:width].tolist():
            if tops[split] == -np.inf:
                break
            offset, parts = int(totals[split].argmax()) + 1, []
            for side, span in enumerate(
                [(node.start, node.start + offset), (node.start + offset, node.stop)]
            ):
                half = splits.pairs[split, side]
                score, is_item, _, _ = covers[half, side, offset].item()
                parts.append(
                    Analysis(score, ())
                    if is_item
                    else self._analyse(Proposal(*span, _half(splits, half, node.category)), max(1, width - 1))
                )
            if parts[0].score + parts[1].score > best.score:
                best = Analysis(parts[0].score + parts[1].score, parts[0].entries + parts[1].entries)
        self._analyses[node, width] = best
        return best


def _half(splits: Splits, index: int, parent: Factored) -> Factored:
    syntax, term, first, last, _ = splits.halves[index].item()
    rows = splits.nodes[term : term + splits.nodes[term]["size"]].tolist()
    return Factored(
        Template(syntax, tuple(rows)),
        tuple([parent.constants[hole] for hole in splits.holes[first:last].tolist()]),
    )
