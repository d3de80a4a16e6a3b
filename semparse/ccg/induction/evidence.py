"""What the priors say of one example's spans, gathered once for scoring all its splits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semparse.ccg.chart.layout import Grammar, Request
from semparse.ccg.chart.search import Searcher
from semparse.ccg.features.lexical import lexeme_features, skip_features
from semparse.ccg.features.priors import lexeme_prior
from semparse.ccg.features.weights import Scorer, total
from semparse.ccg.kernels.compiling import Array, compiled
from semparse.ccg.kernels.hashing import mix

_MOST_FEATURES = 8
"""Of one lexeme or one skipped word."""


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


def gather_evidence(
    searcher: Searcher,
    scorer: Scorer,
    request: Request,
    items: Array,
    constants: Sequence[int],
    association: Array,
    swallowing: Array,
) -> Evidence:
    """`items` are those of the example's chart."""
    settings, length, matches = searcher.settings.induction, len(request.hashes), len(request.matches) - 1
    order = np.argsort(items["digest"], kind="stable")
    evidence = Evidence(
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
    _gather(searcher.grammar(), scorer, request, evidence, np.empty(_MOST_FEATURES, np.int64))
    return evidence


@compiled
def _gather(grammar: Grammar, scorer: Scorer, request: Request, evidence: Evidence, features: Array) -> None:
    """Fill in the evidence that comes from the weights and the counts."""
    words, counts = request.words, grammar.counts
    for start in range(len(words) - 2):
        end = skip_features(counts, words, start, features, 0)
        evidence.skips[start] = total(scorer, features, 0, end) if request.may_skip else -np.inf
        for stop in range(start + 1, len(words) - 1):
            evidence.novelty[start, stop] = lexeme_prior(counts, 0, 0.0, False, request.hashes, start, stop)

    for index in range(len(request.matches) - 1):
        match = request.matches[index]
        first, last = match["constants"], request.matches[index + 1]["constants"]
        end = lexeme_features(counts, request.hashes, match, last - first, features, 0)
        evidence.lexemes[index] = total(scorer, features, 0, end)
        evidence.multisets[index] = multiset_hash(request.constants, first, last)


@compiled
def multiset_hash(constants: Array, first: int, last: int) -> int:
    hashed = 0
    for index in range(first, last):
        hashed += mix(constants[index])
    return hashed


@compiled
def summed_association(
    evidence: Evidence, start: int, stop: int, columns: Array, first: int, last: int
) -> float:
    score = 0.0
    for index in range(first, last):
        score += evidence.association[start, stop, columns[index]]
    return score


@compiled
def lexeme_base(evidence: Evidence, start: int, stop: int, columns: Array, first: int, last: int) -> float:
    """Return a lexeme's log-probability before any counts."""
    cost = evidence.swallowing[start, stop] + evidence.no_constant_cost * (first == last)
    return float(summed_association(evidence, start, stop, columns, first, last) - cost)
