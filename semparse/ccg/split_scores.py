"""Scoring every split of a category at every word boundary, compiled."""

from typing import NamedTuple

import numpy as np

from semparse.ccg import features as kinds
from semparse.ccg.chart import Grammar, Request
from semparse.ccg.compiled import Array, compiled, look_up, mix, record
from semparse.ccg.factoring import fingerprint
from semparse.ccg.features import Scorer, key, total, weight
from semparse.ccg.lexical_features import context_features, filling_of, lexeme_features, skip_features
from semparse.ccg.reduction import Workspace, digest, fill
from semparse.ccg.semantics import locate

HALF = record(syntax="i8", term="i8", first="i8", last="i8", initial="f8")
"""A template, the range of `Splits.holes` that fills it, and its score while it is not in the lexicon."""
COVER = record(score="f8", is_item="?", start="i4", stop="i4")
"""The best way to give a category to some words: a chart item or an entry, with the other words skipped."""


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
    """[start, stop, constant]: what the constant adds to the initial weight of a new lexeme."""
    context: Array
    """[start, stop, constant]: the weight of its context features."""
    skips: Array
    lexemes: Array
    """[match]: the weight of each known lexeme."""
    multisets: Array
    """[match]: a hash of its constants."""
    items: Array
    digests: Array
    """Of `items`, which are sorted by it."""
    extra_word_cost: float
    extra_constant_cost: float
    no_constant_cost: float


@compiled
def gather(grammar: Grammar, scorer: Scorer, request: Request, evidence: Evidence, features: Array) -> None:
    """Fill in the evidence that comes from the weights."""
    words = request.words
    for start in range(len(words) - 2):
        end = skip_features(words, start, features, 0)
        evidence.skips[start] = total(scorer, features, 0, end) if request.may_skip else -np.inf
        for stop in range(start + 1, len(words) - 1):
            for index in range(len(evidence.constants)):
                end = context_features(
                    words, start, stop, grammar.symbols[evidence.constants[index]]["family"], features, 0
                )
                evidence.context[start, stop, index] = total(scorer, features, 0, end)
    for index in range(len(request.matches) - 1):
        first, last = request.matches[index]["constants"], request.matches[index + 1]["constants"]
        evidence.lexemes[index] = total(
            scorer, features, 0, lexeme_features(request.matches[index], last - first, features, 0)
        )
        evidence.multisets[index] = _multiset(request.constants, first, last)


@compiled
def _multiset(constants: Array, first: int, last: int) -> int:
    hashed = 0
    for index in range(first, last):
        hashed += mix(constants[index])
    return hashed


@compiled
def new_lexeme_weight(
    evidence: Evidence, start: int, stop: int, columns: Array, first: int, last: int
) -> float:
    score = -evidence.extra_word_cost * (stop - start - 1)
    score -= evidence.extra_constant_cost * (last - first - 1) if last > first else evidence.no_constant_cost
    for index in range(first, last):
        score += evidence.association[start, stop, columns[index]]
    return float(score)


@compiled
def score_halves(
    grammar: Grammar,
    template_slots: Array,
    scorer: Scorer,
    request: Request,
    evidence: Evidence,
    splits: Splits,
    columns: Array,
    constants: Array,
    start: int,
    stop: int,
    nodes: Array,
    work: Workspace,
    table: Array,
    covers: Array,
) -> None:
    """Write `covers[half, 0, k]` for the span's first k words, and `covers[half, 1, k]` for the rest.

    `columns` and `constants` give the evidence column and the constant for each of `splits.holes`.
    """
    for index in range(len(splits.halves)):
        half = splits.halves[index]
        fill(nodes, 0, splits.nodes, half["term"], constants, half["first"], grammar.symbols)
        identity = digest(nodes, 0, half["syntax"], grammar.symbols, work.places)
        template = look_up(template_slots, fingerprint(splits.nodes, half["term"], half["syntax"]))
        shared = half["initial"]
        if template:
            filling = filling_of(constants, half["first"], half["last"], grammar.symbols)
            shared = weight(scorer, key(kinds.TEMPLATE, template, 0, 0)) + weight(
                scorer, key(kinds.FILLING, filling, template, 0)
            )
        if not identity or not locate(nodes, 0, grammar.symbols, work):
            shared = -np.inf
        _score_entries(
            scorer,
            request,
            evidence,
            columns,
            constants,
            half["first"],
            half["last"],
            template,
            shared,
            start,
            stop,
            table,
        )
        item = np.searchsorted(evidence.digests, identity)
        while index and item < len(evidence.digests) and evidence.digests[item] == identity:
            found = evidence.items[item]
            cover = table[found["start"], found["stop"]]
            if start <= found["start"] and found["stop"] <= stop and found["score"] >= cover["score"] - 1e-4:
                cover["score"], cover["is_item"] = found["score"], True
            item += 1
        _skip_ends(evidence.skips, start, stop, table)
        for boundary in range(start + 1, stop + 1):
            covers[index, 0, boundary - start] = table[start, boundary]
            covers[index, 1, boundary - start - 1] = table[boundary - 1, stop]


@compiled
def _score_entries(
    scorer: Scorer,
    request: Request,
    evidence: Evidence,
    columns: Array,
    constants: Array,
    first: int,
    last: int,
    template: int,
    shared: float,
    start: int,
    stop: int,
    table: Array,
) -> None:
    """Score a category as one lexical entry over each span, with a known lexeme or else a new one."""
    for left in range(start, stop):
        for right in range(left + 1, stop + 1):
            cover = table[left, right]
            cover["score"] = new_lexeme_weight(evidence, left, right, columns, first, last)
            cover["is_item"], cover["start"], cover["stop"] = False, left, right
    multiset = _multiset(constants, first, last)
    for index in range(len(evidence.multisets)):
        if evidence.multisets[index] == multiset:
            match = request.matches[index]
            pairing = weight(scorer, key(kinds.ENTRY, match["lexeme"], template, 0))
            table[match["start"], match["stop"]]["score"] = evidence.lexemes[index] + pairing
    for left in range(start, stop):
        before = shared + (
            weight(scorer, key(kinds.TEMPLATE_BEFORE, request.words[left], template, 0)) if template else 0.0
        )
        for right in range(left + 1, stop + 1):
            score = before + (
                weight(scorer, key(kinds.TEMPLATE_AFTER, request.words[right + 1], template, 0))
                if template
                else 0.0
            )
            for index in range(first, last):
                score += evidence.context[left, right, columns[index]]
            table[left, right]["score"] += score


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
