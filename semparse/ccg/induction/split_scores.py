"""Scoring every split of a category at every word boundary, compiled."""

from typing import NamedTuple

import numpy as np

from semparse.ccg.chart.layout import Grammar, Request
from semparse.ccg.features.lexical import filling_of
from semparse.ccg.features.priors import lexeme_bias, template_prior
from semparse.ccg.grammar.reduction import Workspace, digest, fill
from semparse.ccg.induction.evidence import Evidence, lexeme_base, multiset_hash, summed_association
from semparse.ccg.induction.template_splits import Splits
from semparse.ccg.kernels.compiling import Array, compiled, record
from semparse.ccg.kernels.hashing import look_up
from semparse.ccg.lexicon.factoring import fingerprint

_ROUNDING = 0.2
"""The chart rounds priors, so an item may score a little less than the same entry does here."""
COVER = record(score="f8", promise="f8", is_item="?", start="i4", stop="i4")
"""The best way to give a category to some words: a chart item or an entry, with the other words skipped.

`promise` guesses how well it would do if split further: it counts only associations and syntax.
"""


class Target(NamedTuple):
    """A category over some words, with room to score its splits."""

    splits: Splits
    columns: Array
    """For each of `splits.holes`, its constant's place in the evidence."""
    constants: Array
    start: int
    stop: int
    nodes: Array
    table: Array
    """[start, stop]: the current half's COVER."""


@compiled
def score_halves(
    grammar: Grammar, request: Request, evidence: Evidence, target: Target, work: Workspace, covers: Array
) -> None:
    """Write `covers[half, 0, k]` for the span's first k words, and `covers[half, 1, k]` for the rest."""
    splits, columns, constants, start, stop, nodes, table = target
    for index in range(len(splits.halves)):
        half = splits.halves[index]
        fill(nodes, 0, splits.nodes, half["term"], constants, half["first"], grammar.symbols)
        identity = digest(nodes, 0, half["syntax"], grammar.symbols, work.places)
        _score_entries(grammar, request, evidence, target, index)
        item = np.searchsorted(evidence.digests, identity)
        while index and item < len(evidence.digests) and evidence.digests[item] == identity:
            found = evidence.items[item]
            cover = table[found["start"], found["stop"]]
            if (
                start <= found["start"]
                and found["stop"] <= stop
                and found["score"] >= cover["score"] - _ROUNDING
            ):
                cover["score"], cover["is_item"] = found["score"], True
            item += 1
        _skip_ends(evidence.skips, start, stop, table)
        for offset in range(1, stop - start + 1):
            for side, place, left, right in (
                (0, offset, start, start + offset),
                (1, offset - 1, start + offset - 1, stop),
            ):
                covers[index, side, place] = table[left, right]
                tie = summed_association(evidence, left, right, columns, half["first"], half["last"])
                covers[index, side, place]["promise"] = (
                    tie - half["awkwardness"] - evidence.no_constant_cost * (half["first"] == half["last"])
                )


@compiled
def _score_entries(
    grammar: Grammar, request: Request, evidence: Evidence, target: Target, index: int
) -> None:
    """Score a half as one lexical entry over each span, with a known lexeme or else a new one."""
    splits, columns, constants, start, stop, _, table = target
    half, counts = splits.halves[index], grammar.counts
    first, last, base = half["first"], half["last"], half["base"]
    template = look_up(evidence.template_slots, fingerprint(splits.nodes, half["term"], half["syntax"]))
    filling = filling_of(constants, first, last, grammar.symbols)
    fit = evidence.template_weight * template_prior(counts, 0, filling, template, base)
    for left in range(start, stop):
        for right in range(left + 1, stop + 1):
            cover, new = table[left, right], lexeme_base(evidence, left, right, columns, first, last)
            cover["score"] = (
                fit
                + evidence.lexeme_weight * (evidence.novelty[left, right] + new)
                + evidence.association_weight * lexeme_bias(counts, new, last - first)
            )
            cover["is_item"], cover["start"], cover["stop"] = False, left, right
    multiset = multiset_hash(constants, first, last)
    for known in range(len(evidence.multisets)):
        if evidence.multisets[known] == multiset:
            match = request.matches[known]
            fit = evidence.template_weight * template_prior(counts, match["lexeme"], filling, template, base)
            table[match["start"], match["stop"]]["score"] = evidence.lexemes[known] + fit


@compiled
def _skip_ends(skips: Array, start: int, stop: int, table: Array) -> None:
    for width in range(2, stop - start + 1):
        for left in range(start, stop - width + 1):
            right = left + width
            without_first = table[left + 1, right]["score"] + skips[left]
            without_last = table[left, right - 1]["score"] + skips[right - 1]
            if max(without_first, without_last) > table[left, right]["score"]:
                table[left, right] = (
                    table[left + 1, right] if without_first > without_last else table[left, right - 1]
                )
                table[left, right]["score"] = max(without_first, without_last)
