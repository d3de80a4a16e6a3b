"""The packed beam chart: CKY with cube pruning (Huang and Chiang 2007), compiled.

The search leaves a hypergraph whose edges list their features, each edge after those of its children.
Semantic features fire once, on a whole meaning; on an item they only guide the beam.
"""

from typing import NamedTuple

import numpy as np

from semparse.ccg import features as kinds
from semparse.ccg.compiled import Array, compiled, find, pop, push, record
from semparse.ccg.features import Scorer, key, total, weight
from semparse.ccg.lexical_features import (
    context_features,
    kept_features,
    lexeme_features,
    skip_features,
    template_features,
)
from semparse.ccg.priors import Counts
from semparse.ccg.reduction import Workspace, digest, fill, reduce
from semparse.ccg.rules import NO_RULE, combine
from semparse.ccg.semantics import is_whole, locate, rarity_features, spend, structure_features, top_features
from semparse.ccg.syntax import DIGIT, as_atom

ITEM = record(score="f8", merit="f8", digest="i8", syntax="i4", term="i4", start="i4", stop="i4")
"""`score` is the best derivation's; `merit` adds the term's semantic features."""
EDGE = record(item="i4", left="i4", right="i4", label="i4", features_end="i8")
"""A missing child is item 0. `label` is a rule or one of the steps below."""
WORD_STEP, SKIP_STEP, ENTRY_STEP, PAD_STEP, ROOT_STEP = -1, -2, -3, -4, -5
RANKED = record(merit="f8", item="i4", syntax="i4", atom="i4")
SPAN = record(first="i4", last="i4", gap="i4")
"""Where a span's items are in `ranked`, and the item that skips all its words."""
COUNTS = record(items="i8", edges="i8", nodes="i8", features="i8", ranked="i8", entries="i8", first_root="i8")
POPS_PER_ITEM = 5


class Grammar(NamedTuple):
    symbols: Array
    template_nodes: Array
    templates: Array
    counts: Counts
    attested: Array
    combinators: Array
    """Where each rule's term is among the chart's first nodes."""
    enabled: int
    conjoined: int
    roots: int
    """A bit for each atom that may span a sentence."""


class Request(NamedTuple):
    words: Array
    spellings: Array
    matches: Array
    constants: Array
    templates: Array
    beam: int
    margin: float
    may_skip: bool
    gold: int
    """The digest of the only meaning wanted, or zero."""
    allowance: Array
    is_handicapped: bool = False
    """Whether roots get the feature that makes training ask for a margin."""


class Chart(NamedTuple):
    counts: Array
    items: Array
    edges: Array
    nodes: Array
    features: Array
    ranked: Array
    spans: Array
    entries: Array
    """The lexical items that end at the current word."""
    heap: Array
    packed: Array
    """A hash table from digest to item, for the current span."""


@compiled
def search(grammar: Grammar, scorer: Scorer, request: Request, chart: Chart, work: Workspace) -> None:
    length, match = len(request.words) - 2, 0
    for stop in range(1, length + 1):
        chart.counts[0]["entries"] = 0
        for start in range(stop - 1, -1, -1):
            if request.may_skip:
                end = skip_features(
                    grammar.counts, request.words, stop - 1, chart.features, chart.counts[0]["features"]
                )
                gap = chart.spans[start, stop]["gap"] = _add_item(chart, start, stop, 0, 0, 0.0)
                _add_edge(chart, scorer, gap, chart.spans[start, stop - 1]["gap"], 0, SKIP_STEP, end)
            match = _add_entries(grammar, scorer, request, chart, work, start, stop, match)
            _fill_span(grammar, scorer, request, chart, work, start, stop)
    _add_roots(grammar, scorer, request, chart, work)


@compiled
def _add_item(chart: Chart, start: int, stop: int, syntax: int, identity: int, guide: float) -> int:
    """Add an item with no derivation yet, whose term is the one just written."""
    counts = chart.counts[0]
    item = chart.items[counts["items"]]
    item["score"], item["merit"], item["digest"] = -np.inf, guide, identity
    item["syntax"], item["term"], item["start"], item["stop"] = syntax, counts["nodes"], start, stop
    counts["items"] += 1
    return int(counts["items"] - 1)


@compiled
def _add_edge(chart: Chart, scorer: Scorer, item: int, left: int, right: int, label: int, end: int) -> None:
    """Add an edge whose features were just written, up to `end`."""
    counts, above = chart.counts[0], chart.items[item]
    edge = chart.edges[counts["edges"]]
    edge["item"], edge["left"], edge["right"], edge["label"], edge["features_end"] = (
        item,
        left,
        right,
        label,
        end,
    )
    score = chart.items[left]["score"] + chart.items[right]["score"]
    score += total(scorer, chart.features, counts["features"], end)
    if score > above["score"]:
        above["merit"] += score - (above["score"] if above["score"] > -np.inf else 0.0)
        above["score"] = score
    counts["edges"], counts["features"] = counts["edges"] + 1, end


@compiled
def _admit(
    grammar: Grammar,
    scorer: Scorer,
    request: Request,
    chart: Chart,
    work: Workspace,
    start: int,
    stop: int,
    syntax: int,
    identity: int,
) -> int:
    """Make an item of the term just written, unless it is ill-typed or no part of the gold term."""
    counts, nodes = chart.counts[0], chart.nodes
    term = counts["nodes"]
    if not identity or not locate(nodes, term, grammar.symbols, work):
        return 0
    if request.gold:
        is_within = spend(nodes, term, work, request.allowance, -1)
        spend(nodes, term, work, request.allowance, 1)
        if not is_within:
            return 0
    end = structure_features(nodes, term, grammar.symbols, work, chart.features, counts["features"])
    end = rarity_features(grammar.attested, chart.features, counts["features"], end)
    item = _add_item(
        chart, start, stop, syntax, identity, total(scorer, chart.features, counts["features"], end)
    )
    counts["nodes"] += nodes[term]["size"]
    return item


@compiled
def _add_entries(
    grammar: Grammar,
    scorer: Scorer,
    request: Request,
    chart: Chart,
    work: Workspace,
    start: int,
    stop: int,
    index: int,
) -> int:
    """Add the best lexical entries for exactly these words. Return the index of the next match."""
    counts, features, words, heap = chart.counts[0], chart.features, request.words, chart.heap
    while request.matches[index]["start"] == start and request.matches[index]["stop"] == stop:
        match, after = request.matches[index], request.matches[index + 1]
        end = lexeme_features(
            grammar.counts,
            request.spellings,
            match,
            after["constants"] - match["constants"],
            features,
            counts["features"],
        )
        for constant in range(match["constants"], after["constants"]):
            end = context_features(
                words, start, stop, grammar.symbols[request.constants[constant]]["family"], features, end
            )
        lexeme = _add_item(chart, start, stop, 0, 0, 0.0)
        _add_edge(chart, scorer, lexeme, 0, 0, WORD_STEP, end)
        for offer in range(match["templates"], after["templates"]):
            template = request.templates[offer]
            last = template_features(
                grammar.counts, words, match, template, grammar.templates[template]["base"], features, end
            )
            push(
                heap,
                chart.items[lexeme]["score"] + total(scorer, features, end, last),
                lexeme,
                index,
                template,
                NO_RULE,
            )
        index += 1

    kept, floor = 0, -np.inf
    while heap[0]["last"] and kept < request.beam and heap[1]["priority"] >= floor:
        priority, lexeme, matched, template, _ = pop(heap)
        match, syntax, term = (
            request.matches[matched],
            np.int64(grammar.templates[template]["syntax"]),
            counts["nodes"],
        )
        fill(
            chart.nodes,
            term,
            grammar.template_nodes,
            grammar.templates[template]["term"],
            request.constants,
            match["constants"],
            grammar.symbols,
        )
        identity = digest(chart.nodes, term, syntax, grammar.symbols, work.places)
        entry = _admit(grammar, scorer, request, chart, work, start, stop, syntax, identity)
        if entry:
            end = template_features(
                grammar.counts,
                words,
                match,
                template,
                grammar.templates[template]["base"],
                features,
                counts["features"],
            )
            end = kept_features(
                words,
                start,
                stop,
                grammar.template_nodes,
                grammar.templates[template]["term"],
                grammar.symbols,
                features,
                end,
            )
            _add_edge(chart, scorer, entry, lexeme, 0, ENTRY_STEP, end)
            chart.entries[counts["entries"]] = entry
            counts["entries"] += 1
            kept, floor = kept + 1, max(floor, priority - request.margin)
    heap[0]["last"] = 0
    return index


@compiled
def _offer(
    grammar: Grammar, scorer: Scorer, chart: Chart, left: int, right: int, last: int, is_whole_span: bool
) -> None:
    """Queue one ranked item with the best from `right` up to `last` that it combines with."""
    one = chart.ranked[left]
    for index in range(right, last):
        other = chart.ranked[index]
        rule, syntax = combine(
            one["syntax"], one["atom"], other["syntax"], other["atom"], grammar.enabled, grammar.conjoined
        )
        if rule != NO_RULE and (syntax < DIGIT or not is_whole_span):
            push(
                chart.heap,
                one["merit"] + other["merit"] + weight(scorer, key(kinds.RULE, rule, 0, 0)),
                left,
                index,
                last,
                rule,
            )
            return


@compiled
def _fill_span(
    grammar: Grammar, scorer: Scorer, request: Request, chart: Chart, work: Workspace, start: int, stop: int
) -> None:
    """Build a span's items, best first. Skipped words go with the lexical entry on their right."""
    counts, items, spans, heap, packed = chart.counts[0], chart.items, chart.spans, chart.heap, chart.packed
    is_whole_span = stop - start == len(request.words) - 2
    for index in range(counts["entries"]):
        entry = items[chart.entries[index]]
        if (request.may_skip or entry["start"] == start) and (entry["syntax"] < DIGIT or not is_whole_span):
            gap = spans[start, entry["start"]]["gap"]
            push(heap, entry["merit"] + items[gap]["score"], gap, chart.entries[index], 0, NO_RULE)
    for middle in range(start + 1, stop):
        for left in range(spans[start, middle]["first"], spans[start, middle]["last"]):
            _offer(
                grammar,
                scorer,
                chart,
                left,
                np.int64(spans[middle, stop]["first"]),
                np.int64(spans[middle, stop]["last"]),
                is_whole_span,
            )

    first, floor = counts["items"], -np.inf
    for _ in range(POPS_PER_ITEM * request.beam):
        if not heap[0]["last"] or heap[1]["priority"] < floor:
            break
        priority, left, right, last, rule = pop(heap)
        if rule == NO_RULE:
            syntax, identity = np.int64(items[right]["syntax"]), items[right]["digest"]
        else:
            _offer(grammar, scorer, chart, left, right + 1, last, is_whole_span)
            one, other = chart.ranked[left], chart.ranked[right]
            syntax = combine(
                one["syntax"], one["atom"], other["syntax"], other["atom"], grammar.enabled, grammar.conjoined
            )[1]
            left, right = np.int64(one["item"]), np.int64(other["item"])
            if not reduce(
                chart.nodes,
                grammar.combinators[rule],
                items[left]["term"],
                items[right]["term"],
                counts["nodes"],
                grammar.symbols,
                work,
            ):
                continue
            identity = digest(chart.nodes, counts["nodes"], syntax, grammar.symbols, work.places)
        slot = find(packed, identity)
        item = packed[slot, 1]
        if not item and counts["items"] - first < request.beam:
            if rule == NO_RULE:
                item = _add_item(
                    chart, start, stop, syntax, identity, items[right]["merit"] - items[right]["score"]
                )
                items[item]["term"] = items[right]["term"]
            else:
                item = _admit(grammar, scorer, request, chart, work, start, stop, syntax, identity)
        if item:
            packed[slot, 0], packed[slot, 1] = identity, item
            chart.features[counts["features"]] = key(kinds.RULE, max(rule, 0), 0, 0)
            _add_edge(
                chart,
                scorer,
                item,
                left,
                right,
                PAD_STEP if rule == NO_RULE else rule,
                counts["features"] + (rule != NO_RULE),
            )
            floor = max(floor, priority - request.margin)
    _clear(chart)
    _rank(chart, start, stop, first)


@compiled
def _clear(chart: Chart) -> None:
    chart.heap[0]["last"] = 0
    for slot in range(len(chart.packed)):
        chart.packed[slot, 0] = chart.packed[slot, 1] = 0


@compiled
def _rank(chart: Chart, start: int, stop: int, first: int) -> None:
    counts = chart.counts[0]
    for item in range(first, counts["items"]):
        push(chart.heap, chart.items[item]["merit"], item, item, item, NO_RULE)
    chart.spans[start, stop]["first"] = counts["ranked"]
    while chart.heap[0]["last"]:
        ranked = chart.ranked[counts["ranked"]]
        ranked["merit"], ranked["item"], _, _, _ = pop(chart.heap)
        ranked["syntax"] = chart.items[ranked["item"]]["syntax"]
        ranked["atom"] = as_atom(np.int64(ranked["syntax"]))
        counts["ranked"] += 1
    chart.spans[start, stop]["last"] = counts["ranked"]


@compiled
def _add_roots(grammar: Grammar, scorer: Scorer, request: Request, chart: Chart, work: Workspace) -> None:
    """Add an item for each of the best whole meanings. They are the chart's last items."""
    counts, items, length = chart.counts[0], chart.items, len(request.words) - 2
    for stop in range(1 if request.may_skip else length, length + 1):
        gap = chart.spans[stop, length]["gap"]
        for index in range(chart.spans[0, stop]["first"], chart.spans[0, stop]["last"]):
            ranked = chart.ranked[index]
            item = items[ranked["item"]]
            is_wanted = (
                item["digest"] == request.gold
                if request.gold
                else item["syntax"] < DIGIT and grammar.roots >> item["syntax"] & 1 == 1
            )
            if is_wanted and is_whole(chart.nodes, item["term"], grammar.symbols):
                push(chart.heap, ranked["merit"] + items[gap]["score"], ranked["item"], gap, 0, NO_RULE)
    counts["first_root"] = counts["items"]
    for _ in range(min(chart.heap[0]["last"], request.beam)):
        _, whole, gap, _, _ = pop(chart.heap)
        identity, term = items[whole]["digest"], np.int64(items[whole]["term"])
        slot = find(chart.packed, identity)
        if not chart.packed[slot, 1]:
            root = _add_item(chart, 0, length, items[whole]["syntax"], identity, 0.0)
            chart.packed[slot, 0], chart.packed[slot, 1], items[root]["term"] = identity, root, term
        locate(chart.nodes, term, grammar.symbols, work)
        end = structure_features(chart.nodes, term, grammar.symbols, work, chart.features, counts["features"])
        end = rarity_features(grammar.attested, chart.features, counts["features"], end)
        end = top_features(chart.nodes, term, grammar.symbols, work, request.words, chart.features, end)
        chart.features[end] = key(kinds.HANDICAP, 0, 0, 0)
        _add_edge(chart, scorer, chart.packed[slot, 1], whole, gap, ROOT_STEP, end + request.is_handicapped)
