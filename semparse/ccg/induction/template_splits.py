"""The splits of a template, as arrays that serve for any constants in its holes."""

from typing import NamedTuple

import numpy as np

from semparse.ccg.chart.search import Searcher
from semparse.ccg.grammar.syntax import DIGIT, ENTITY, PROPERTY, arguments
from semparse.ccg.grammar.terms import NODE
from semparse.ccg.induction.splitting import Splitter
from semparse.ccg.kernels.compiling import Array, record
from semparse.ccg.lexicon.factoring import NUMBERED, Factored, Factoring, Template, filled, holes
from semparse.ccg.settings import InductionSettings

HALF = record(syntax="i8", term="i8", first="i8", last="i8", base="f8", awkwardness="f8")
"""A template, the range of `Splits.holes` that fills it, its prior before counts, and its syntax's cost."""


class Splits(NamedTuple):
    """The splits of one template. Half 0 is the template itself."""

    halves: Array
    nodes: Array
    holes: Array
    """Which of the parent's constants each half takes."""
    pairs: Array

    def half(self, index: int, parent: Factored) -> Factored:
        syntax, term, first, last, *_ = self.halves[index].item()
        rows = self.nodes[term : term + self.nodes[term]["size"]].tolist()
        constants = [parent.constants[hole] for hole in self.holes[first:last].tolist()]
        return Factored(Template(syntax, tuple(rows)), tuple(constants))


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
