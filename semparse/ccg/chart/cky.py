"""Filling a beam chart: CKY with cube pruning (Huang and Chiang 2007), compiled.

Semantic features fire once, on a whole meaning; on an item they only guide the beam.
"""

import numpy as np

from semparse.ccg.chart.goal import spend
from semparse.ccg.chart.layout import (
    ENTRY_STEP,
    PAD_STEP,
    POPS_PER_ITEM,
    ROOT_STEP,
    SKIP_STEP,
    WORD_STEP,
    Chart,
    Job,
    add_edge,
    add_item,
)
from semparse.ccg.features import kinds, lexical, semantic
from semparse.ccg.features.kinds import key
from semparse.ccg.features.weights import total, weight
from semparse.ccg.grammar.checking import is_whole, locate
from semparse.ccg.grammar.reduction import digest, fill, reduce
from semparse.ccg.grammar.rules import NO_RULE, combine
from semparse.ccg.grammar.syntax import DIGIT, as_atom
from semparse.ccg.kernels.compiling import compiled, integer
from semparse.ccg.kernels.hashing import find
from semparse.ccg.kernels.heap import pop, push


@compiled
def search(job: Job) -> None:
    grammar, scorer, request, chart, _ = job
    counts, match = chart.counts[0], 0
    for stop in range(1, len(request.hashes) + 1):
        counts["entries"] = 0
        for start in range(stop - 1, -1, -1):
            if request.may_skip:
                end = lexical.skip_features(
                    grammar.counts, request.words, stop - 1, chart.features, counts["features"]
                )
                gap = chart.spans[start, stop]["gap"] = add_item(chart, start, stop, 0, 0, 0.0)
                add_edge(chart, scorer, gap, chart.spans[start, stop - 1]["gap"], 0, SKIP_STEP, end)
            while request.matches[match]["start"] == start and request.matches[match]["stop"] == stop:
                _queue_entries(job, match)
                match += 1
            _add_entries(job, start, stop)
            _queue_span(job, start, stop)
            _fill_span(job, start, stop)
    _add_roots(job)


@compiled
def _queue_entries(job: Job, index: int) -> None:
    """Add an item for a lexeme, and queue it with each of its templates."""
    grammar, scorer, request, chart, _ = job
    match, after, features = request.matches[index], request.matches[index + 1], chart.features
    start, stop = match["start"], match["stop"]
    constants = request.constants[match["constants"] : after["constants"]]
    end = lexical.lexeme_features(
        grammar.counts, request.hashes, match, len(constants), features, chart.counts[0]["features"]
    )
    end = lexical.constant_features(request.words, start, stop, constants, grammar.symbols, features, end)
    lexeme = add_item(chart, start, stop, 0, 0, 0.0)
    add_edge(chart, scorer, lexeme, 0, 0, WORD_STEP, end)
    for template in request.templates[match["templates"] : after["templates"]]:
        score = total(scorer, features, end, _template_features(job, index, template))
        push(chart.heap, chart.items[lexeme]["score"] + score, lexeme, index, template, NO_RULE)


@compiled
def _template_features(job: Job, match: int, template: int) -> int:
    grammar, _, request, chart, _ = job
    base, end = grammar.templates[template]["base"], chart.counts[0]["features"]
    return lexical.template_features(
        grammar.counts, request.words, request.matches[match], template, base, chart.features, end
    )


@compiled
def _add_entries(job: Job, start: int, stop: int) -> None:
    """Build the best of the queued entries."""
    grammar, scorer, request, chart, work = job
    counts, heap, symbols = chart.counts[0], chart.heap, grammar.symbols
    limit, floor = counts["entries"] + request.beam, -np.inf
    while heap[0]["last"] and counts["entries"] < limit and heap[1]["priority"] >= floor:
        priority, lexeme, match, template, _ = pop(heap)
        syntax, term = grammar.templates[template]["syntax"], grammar.templates[template]["term"]
        constants = request.matches[match]["constants"]
        fill(
            chart.nodes, counts["nodes"], grammar.template_nodes, term, request.constants, constants, symbols
        )
        entry = _admit(
            job, start, stop, syntax, digest(chart.nodes, counts["nodes"], syntax, symbols, work.places)
        )
        if entry:
            end = _template_features(job, match, template)
            end = lexical.kept_features(
                request.words, start, stop, grammar.template_nodes, term, symbols, chart.features, end
            )
            add_edge(chart, scorer, entry, lexeme, 0, ENTRY_STEP, end)
            chart.entries[counts["entries"]] = entry
            counts["entries"] += 1
            floor = max(floor, priority - request.margin)
    heap[0]["last"] = 0


@compiled
def _admit(job: Job, start: int, stop: int, syntax: int, identity: int) -> int:
    """Make an item of the term just written, unless it is ill-typed or no part of the gold term."""
    grammar, scorer, request, chart, work = job
    counts, nodes = chart.counts[0], chart.nodes
    term = counts["nodes"]
    if not identity or not locate(nodes, term, grammar.symbols, work):
        return 0
    if request.gold:
        is_within = spend(nodes, term, work, request.allowance, -1)
        spend(nodes, term, work, request.allowance, 1)
        if not is_within:
            return 0
    guide = total(scorer, chart.features, counts["features"], _semantic_features(job, term))
    item = add_item(chart, start, stop, syntax, identity, guide)
    counts["nodes"] += nodes[term]["size"]
    return item


@compiled
def _semantic_features(job: Job, term: int) -> int:
    grammar, _, _, chart, work = job
    first = chart.counts[0]["features"]
    end = semantic.structure_features(chart.nodes, term, grammar.symbols, work, chart.features, first)
    return semantic.rarity_features(grammar.attested, chart.features, first, end)


@compiled
def _queue_span(job: Job, start: int, stop: int) -> None:
    """Queue the first ways to cover a span. Skipped words go with the lexical entry on their right."""
    request, chart = job.request, job.chart
    is_sentence = stop - start == len(request.hashes)
    for index in chart.entries[: chart.counts[0]["entries"]]:
        entry = chart.items[index]
        if (request.may_skip or entry["start"] == start) and (entry["syntax"] < DIGIT or not is_sentence):
            gap = integer(chart.spans[start, entry["start"]]["gap"])
            push(chart.heap, entry["merit"] + chart.items[gap]["score"], gap, index, 0, NO_RULE)
    for middle in range(start + 1, stop):
        rights = chart.spans[middle, stop]
        for left in range(chart.spans[start, middle]["first"], chart.spans[start, middle]["last"]):
            _queue_pair(job, integer(left), integer(rights["first"]), integer(rights["last"]), is_sentence)


@compiled
def _rule(job: Job, left: int, right: int) -> tuple[int, int]:
    one, other, grammar = job.chart.ranked[left], job.chart.ranked[right], job.grammar
    return combine(
        one["syntax"], one["atom"], other["syntax"], other["atom"], grammar.enabled, grammar.conjoined
    )


@compiled
def _queue_pair(job: Job, left: int, first: int, last: int, is_sentence: bool) -> None:
    """Queue one ranked item with the best from `first` up to `last` that it combines with."""
    ranked = job.chart.ranked
    for right in range(first, last):
        rule, syntax = _rule(job, left, right)
        if rule != NO_RULE and (syntax < DIGIT or not is_sentence):
            priority = (
                ranked[left]["merit"]
                + ranked[right]["merit"]
                + weight(job.scorer, key(kinds.RULE, rule, 0, 0))
            )
            push(job.chart.heap, priority, left, right, last, rule)
            return


@compiled
def _fill_span(job: Job, start: int, stop: int) -> None:
    """Build a span's items, best first. Equal categories are packed into one item."""
    grammar, scorer, request, chart, work = job
    counts, items, nodes, heap, packed = chart.counts[0], chart.items, chart.nodes, chart.heap, chart.packed
    first, floor = counts["items"], -np.inf
    for _ in range(POPS_PER_ITEM * request.beam):
        if not heap[0]["last"] or heap[1]["priority"] < floor:
            break
        priority, left, right, last, rule = pop(heap)
        if rule == NO_RULE:
            syntax, identity = integer(items[right]["syntax"]), items[right]["digest"]
        else:
            _queue_pair(job, left, right + 1, last, stop - start == len(request.hashes))
            syntax = _rule(job, left, right)[1]
            left, right = integer(chart.ranked[left]["item"]), integer(chart.ranked[right]["item"])
            one, other = items[left]["term"], items[right]["term"]
            if not reduce(
                nodes, grammar.combinators[rule], one, other, counts["nodes"], grammar.symbols, work
            ):
                continue
            identity = digest(nodes, counts["nodes"], syntax, grammar.symbols, work.places)
        slot = find(packed, identity)
        item = packed[slot, 1]
        if not item and counts["items"] - first < request.beam:
            if rule == NO_RULE:
                item = add_item(
                    chart, start, stop, syntax, identity, items[right]["merit"] - items[right]["score"]
                )
                items[item]["term"] = items[right]["term"]
            else:
                item = _admit(job, start, stop, syntax, identity)
        if not item:
            continue
        packed[slot, 0], packed[slot, 1], floor = identity, item, max(floor, priority - request.margin)
        end = counts["features"]
        if rule != NO_RULE:
            end = semantic.rule_features(
                nodes, items[left]["term"], items[right]["term"], rule, grammar.symbols, chart.features, end
            )
        add_edge(chart, scorer, item, left, right, PAD_STEP if rule == NO_RULE else rule, end)
    _rank(chart, start, stop, first)


@compiled
def _rank(chart: Chart, start: int, stop: int, first: int) -> None:
    """Sort a finished span's items, and clear the heap and the hash table for the next."""
    counts, heap = chart.counts[0], chart.heap
    heap[0]["last"] = 0
    for slot in range(len(chart.packed)):
        chart.packed[slot, 0] = chart.packed[slot, 1] = 0
    for item in range(first, counts["items"]):
        push(heap, chart.items[item]["merit"], item, 0, 0, NO_RULE)
    chart.spans[start, stop]["first"] = counts["ranked"]
    while heap[0]["last"]:
        ranked = chart.ranked[counts["ranked"]]
        ranked["merit"], ranked["item"], _, _, _ = pop(heap)
        ranked["syntax"] = chart.items[ranked["item"]]["syntax"]
        ranked["atom"] = as_atom(integer(ranked["syntax"]))
        counts["ranked"] += 1
    chart.spans[start, stop]["last"] = counts["ranked"]


@compiled
def _add_roots(job: Job) -> None:
    """Add an item for each of the best whole meanings. They are the chart's last items."""
    grammar, scorer, request, chart, work = job
    counts, items, length = chart.counts[0], chart.items, len(request.hashes)
    for stop in range(1 if request.may_skip else length, length + 1):
        span, gap = chart.spans[0, stop], integer(chart.spans[stop, length]["gap"])
        for ranked in chart.ranked[span["first"] : span["last"]]:
            item = items[ranked["item"]]
            is_root = item["syntax"] < DIGIT and grammar.roots >> item["syntax"] & 1 == 1
            is_wanted = item["digest"] == request.gold if request.gold else is_root
            if is_wanted and is_whole(chart.nodes, item["term"], grammar.symbols):
                push(
                    chart.heap, item["merit"] + items[gap]["score"], integer(ranked["item"]), gap, 0, NO_RULE
                )
    counts["first_root"] = counts["items"]
    for _ in range(min(chart.heap[0]["last"], request.beam)):
        _, whole, gap, _, _ = pop(chart.heap)
        identity, term = items[whole]["digest"], integer(items[whole]["term"])
        slot = find(chart.packed, identity)
        if not chart.packed[slot, 1]:
            root = add_item(chart, 0, length, items[whole]["syntax"], identity, 0.0)
            chart.packed[slot, 0], chart.packed[slot, 1], items[root]["term"] = identity, root, term
        locate(chart.nodes, term, grammar.symbols, work)
        end = _semantic_features(job, term)
        end = semantic.top_features(
            chart.nodes, term, grammar.symbols, work, request.words, chart.features, end
        )
        chart.features[end] = key(kinds.HANDICAP, 0, 0, 0)
        add_edge(chart, scorer, chart.packed[slot, 1], whole, gap, ROOT_STEP, end + request.is_handicapped)
