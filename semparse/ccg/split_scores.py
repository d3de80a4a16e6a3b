"""Scoring every split of a category at every word boundary, compiled."""

from typing import NamedTuple

import numpy as np

from semparse.ccg.chart import Grammar, Request
from semparse.ccg.compiled import Array, compiled, look_up, mix, record
from semparse.ccg.factoring import fingerprint
from semparse.ccg.features import Scorer, total
from semparse.ccg.lexical_features import filling_of, lexeme_features, skip_features
from semparse.ccg.priors import lexeme_bias, lexeme_prior, template_prior
from semparse.ccg.reduction import Workspace, digest, fill

_ROUNDING = 0.2
"""The chart rounds priors, so an item may score a little less than the same entry does here."""
HALF = record(syntax="i8", term="i8", first="i8", last="i8", base="f8", awkwardness="f8")
"""A template, the range of `Splits.holes` that fills it, its prior before counts, and its syntax's cost."""
COVER = record(score="f8", promise="f8", is_item="?", start="i4", stop="i4")
"""The best way to give a category to some words: a chart item or an entry, with the other words skipped.

`promise` guesses how well it would do if split further: it counts only associations and syntax.
"""


class Splits(NamedTuple):
    """The splits of one template. Half 0 is the template itself."""

    halves: Array
    nodes: Array
    holes: Array
    """Which of the parent's constants each half takes."""
    pairs: Array


class Evidence(NamedTuple):
    """What is known of one example. Its distinct constants number the last axis of the tables."""

    constants: Array
    association: Array
    """[start, stop, constant]: the log-probability that these words express it."""
    swallowing: Array
    """[start, stop]: the cost of putting the names there inside a longer lexeme."""
    novelty: Array
    """[start, stop]: the log-probability that these words have a new lexeme."""
    skips: Array
    lexemes: Array
    """[match]: the weight of each known lexeme."""
    multisets: Array
    """[match]: a hash of its constants."""
    items: Array
    digests: Array
    """Of `items`, which are sorted by it."""
    template_slots: Array
    lexeme_weight: float
    template_weight: float
    association_weight: float

    no_constant_cost: float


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
def gather(grammar: Grammar, scorer: Scorer, request: Request, evidence: Evidence, features: Array) -> None:
    """Fill in the evidence that comes from the weights and the counts."""
    words, counts = request.words, grammar.counts
    for start in range(len(words) - 2):
        end = skip_features(counts, words, start, features, 0)
        evidence.skips[start] = total(scorer, features, 0, end) if request.may_skip else -np.inf
        for stop in range(start + 1, len(words) - 1):
            evidence.novelty[start, stop] = lexeme_prior(
                counts, 0, 0.0, False, request.spellings, start, stop
            )

    for index in range(len(request.matches) - 1):
        match = request.matches[index]
        evidence.lexemes[index] = total(
            scorer,
            features,
            0,
            lexeme_features(
                counts,
                request.spellings,
                match,
                request.matches[index + 1]["constants"] - match["constants"],
                features,
                0,
            ),
        )
        evidence.multisets[index] = _multiset(
            request.constants, match["constants"], request.matches[index + 1]["constants"]
        )


@compiled
def _multiset(constants: Array, first: int, last: int) -> int:
    hashed = 0
    for index in range(first, last):
        hashed += mix(constants[index])
    return hashed


@compiled
def _summed(table: Array, start: int, stop: int, columns: Array, first: int, last: int) -> float:
    score = 0.0
    for index in range(first, last):
        score += table[start, stop, columns[index]]
    return score


@compiled
def lexeme_base(evidence: Evidence, start: int, stop: int, columns: Array, first: int, last: int) -> float:
    """Return a lexeme's log-probability before any counts."""
    cost = evidence.swallowing[start, stop] + evidence.no_constant_cost * (first == last)
    return float(_summed(evidence.association, start, stop, columns, first, last) - cost)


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
                tie = _summed(evidence.association, left, right, columns, half["first"], half["last"])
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
    multiset = _multiset(constants, first, last)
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
