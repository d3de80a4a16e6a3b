"""The packed chart: a hypergraph whose edges list their features, each edge after those of its children."""

from typing import NamedTuple

import numpy as np

from semparse.ccg.features.priors import Counts
from semparse.ccg.features.weights import Scorer, total
from semparse.ccg.grammar.reduction import Workspace
from semparse.ccg.kernels.compiling import Array, compiled, record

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
    """What a search reads of the model."""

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
    """What a search reads of its sentence: see `Reading`, `Lexicon.arrays` and `Goal`."""

    words: Array
    hashes: Array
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


class Job(NamedTuple):
    """Everything that one search reads and writes."""

    grammar: Grammar
    scorer: Scorer
    request: Request
    chart: Chart
    work: Workspace


@compiled
def add_item(chart: Chart, start: int, stop: int, syntax: int, identity: int, guide: float) -> int:
    """Add an item with no derivation yet, whose term is the one just written."""
    counts = chart.counts[0]
    item = chart.items[counts["items"]]
    item["score"], item["merit"], item["digest"] = -np.inf, guide, identity
    item["syntax"], item["term"], item["start"], item["stop"] = syntax, counts["nodes"], start, stop
    counts["items"] += 1
    return int(counts["items"] - 1)


@compiled
def add_edge(chart: Chart, scorer: Scorer, item: int, left: int, right: int, label: int, end: int) -> None:
    """Add an edge whose features were just written, up to `end`."""
    counts, above = chart.counts[0], chart.items[item]
    edge = chart.edges[counts["edges"]]
    edge["item"], edge["left"], edge["right"] = item, left, right
    edge["label"], edge["features_end"] = label, end
    score = chart.items[left]["score"] + chart.items[right]["score"]
    score += total(scorer, chart.features, counts["features"], end)
    if score > above["score"]:
        above["merit"] += score - (above["score"] if above["score"] > -np.inf else 0.0)
        above["score"] = score
    counts["edges"], counts["features"] = counts["edges"] + 1, end
