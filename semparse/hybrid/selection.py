"""EXT: choose the rules relevant to a sentence with a vector-space model (Zhou et al. 2013, section 4).

As in the paper, a rule's vector is a sum of the training sentences' n-gram vectors. Here ridge regression
weights that sum, which halves the rules that a given recall needs. The vectors are rows of the head.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import Any

import numpy as np
import torch
from torch import Tensor

from semparse.data.tokens import Sentence
from semparse.hybrid.candidates import Derivations, subset
from semparse.hybrid.derivation import HybridTree
from semparse.hybrid.features import RELEVANCE, Features
from semparse.hybrid.forest import HybridForest
from semparse.hybrid.grammar import Mask
from semparse.hybrid.lexicon import Reading
from semparse.hybrid.templates import production
from semparse.meaning.tree import Tree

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


def select(forest: HybridForest, vote: float) -> Mask:
    """Choose symbols [symbols, batch]: the most relevant rules, the roots and the names that match.

    With a `vote`, the forest's scores also take in each rule's relevance.
    """
    features, whole, lengths = forest.scores.features, forest.candidates, forest.scores.lengths
    grammar, settings, row = features.grammar, features.settings.selection, features.head.rows.get
    readings = [source.reading for source in forest.sources]
    rows = np.zeros((len(readings) + 1, len(_TERM_WEIGHTS) * lengths.max()), np.int64)
    for padded, terms in zip(rows, [*map(_terms, readings), [_HALF]], strict=True):
        padded[: len(terms)] = [row(term, 0) for term in terms]
    scores, half = features.score({RELEVANCE: rows})[RELEVANCE].detach().split(len(readings), 1)
    if vote:
        forest.scores.starts = forest.scores.starts + vote * (scores - half).clamp(-half, half)[:, None]
    relevance = scores.cpu().numpy()

    usable = np.repeat(~whole.pinned, len(readings), 1)
    usable[whole.places[:, 1], whole.places[:, 0]] = True
    usable = grammar.productive(usable)
    ranks = np.argsort(-np.where(usable & grammar.selectable[:, None], relevance, -np.inf), 0).argsort(0)
    chosen = (ranks < settings.spare + settings.per_token * lengths) | ~grammar.selectable[:, None]
    return grammar.reachable(grammar.productive(usable & chosen))


@dataclass
class PrunedForest:
    """Decodes with the chosen symbols. Probabilities still come from the whole grammar."""

    whole: HybridForest
    keep: Mask
    unpruned: Callable[[Sequence[Sentence]], HybridForest] | None
    """Parses again where the pruned parse is missing or weak."""

    def best(self, k: int) -> list[list[HybridTree]]:
        found = replace(self.whole, candidates=subset(self.whole.candidates, self.keep)).best(k)
        sentences = [source.reading.sentence for source in self.whole.sources]
        # Below zero, a parse has more evidence against it than for it.
        weak = [index for index, trees in enumerate(found) if not trees or trees[0].score < 0]
        if weak and self.unpruned:
            for index, trees in zip(
                weak, self.unpruned([sentences[index] for index in weak]).best(k), strict=True
            ):
                found[index] = trees
        return found

    def log_partition(self) -> Tensor:
        return self.whole.log_partition()

    def constrained(self, meanings: Sequence[Tree]) -> HybridForest:
        return self.whole.constrained(meanings)


def _terms(reading: Reading) -> list[str]:
    words = [kind or word for word, kind in zip(reading.words, reading.kinds, strict=True)]
    singles = [f"{RELEVANCE}={word}" for word in words]
    pairs = [f"{single}\t{word}" for single, word in zip(singles, words[1:], strict=False)]
    return singles + pairs + [f"{pair}\t{word}" for pair, word in zip(pairs, words[2:], strict=False)]
