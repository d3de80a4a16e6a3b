"""How relevant each rule is to a sentence, in a vector space of word n-grams.

As in the paper, a rule's vector is a sum of the training sentences' n-gram vectors. Here ridge regression
weights that sum, which halves the rules that a given recall needs. The vectors are rows of the head.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress
from typing import Any

import numpy as np
import torch
from torch import Tensor

from semparse.hybrid.chart.candidates import Derivations
from semparse.hybrid.features.scorer import RELEVANCE, Features
from semparse.hybrid.features.templates import production
from semparse.hybrid.grammar.lexicon import Reading

_TERM_WEIGHTS = (1.0, 0.5, 0.3)
"""Of unigrams, bigrams and trigrams."""
_SENTENCES_PER_COUNT = 2000
"""A larger corpus must show an n-gram more often for it to count."""
_HALF = f"{RELEVANCE}="
"""Holds the relevance of a rule that is as likely used as not, and is rescaled with the other weights."""
_RIDGE_STEPS = 40
_NEGLIGIBLE = 0.002
_SAME_PREDICATE = 0.3
"""How relevant a rule is to a sentence that uses it with other types."""


def learn_relevance(features: Features, readings: Sequence[Reading], golds: Sequence[Derivations]) -> None:
    from scipy.sparse import csr_array

    head, grammar = features.head, features.grammar
    sentences = [_terms(reading) for reading in readings]
    least = 1 + len(sentences) // _SENTENCES_PER_COUNT
    counts = Counter(chain(*sentences))
    terms = {
        term: index
        for index, term in enumerate(term for term in counts if counts[term] >= least or "\t" not in term)
    }
    weights = np.array([_TERM_WEIGHTS[term.count("\t")] for term in terms], np.float32)
    rows, columns = np.array(
        [(row, terms[term]) for row, each in enumerate(sentences) for term in each if term in terms]
    ).T
    vectors = csr_array((weights[columns], (rows, columns)))

    used = np.zeros((len(golds), len(grammar.symbols)), np.float32)
    for sentence, gold in enumerate(golds):
        used[sentence, [node.symbol for node in gold.nodes]] = 1
    alike = np.equal.outer(grammar.fragments[grammar.selectable], grammar.fragments)
    wanted = used[:, grammar.selectable] + np.float32(_SAME_PREDICATE) * (used @ csr_array(alike.T) > 0)
    relevance = weights[:, None] * _ridge(vectors, wanted)
    relevance[np.abs(relevance) < _NEGLIGIBLE] = 0

    head.grow([_HALF, *terms])
    column_of = {name: column for column, name in enumerate(head.columns)}
    own = [
        column_of[f"production {production(symbol)}"]
        for symbol in compress(grammar.symbols, grammar.selectable)
    ]
    head.weight[-len(terms) :, own] = torch.from_numpy(relevance)
    head.weight[head.rows[_HALF], own] = 0.5


def relevance_of(features: Features, readings: Sequence[Reading]) -> tuple[Tensor, Tensor]:
    """Return each symbol's relevance [symbols, batch], and the value that stands for even odds."""
    sentences, row = [*map(_terms, readings), [_HALF]], features.head.rows.get
    rows = np.zeros((len(sentences), max(map(len, sentences))), np.int64)
    for padded, terms in zip(rows, sentences, strict=True):
        padded[: len(terms)] = [row(term, 0) for term in terms]
    scores = features.score({RELEVANCE: rows})[RELEVANCE].detach()
    return scores[:, :-1], scores[:, -1:]


def _ridge(inputs: Any, targets: np.ndarray) -> np.ndarray:
    """Solve `(XᵀX + I) W = XᵀY` by conjugate gradients, for every column at once."""
    residual = inputs.T @ targets
    solution, direction, norm = np.zeros_like(residual), residual, (residual**2).sum(0) + 1e-12
    for _ in range(_RIDGE_STEPS):
        image = inputs.T @ (inputs @ direction) + direction
        step = norm / (np.einsum("ij,ij->j", direction, image) + 1e-12)
        solution += step * direction
        residual = residual - step * image
        previous, norm = norm, np.einsum("ij,ij->j", residual, residual) + 1e-12
        direction = residual + norm / previous * direction
    return np.asarray(solution)


def _terms(reading: Reading) -> list[str]:
    words = [kind or word for word, kind in zip(reading.words, reading.kinds, strict=True)]
    singles = [f"{RELEVANCE}={word}" for word in words]
    pairs = [f"{single}\t{word}" for single, word in zip(singles, words[1:], strict=False)]
    return singles + pairs + [f"{pair}\t{word}" for pair, word in zip(pairs, words[2:], strict=False)]
