"""EXT: choose the rules relevant to a sentence with a vector-space model (Zhou et al. 2013, section 4).

As in the paper, a rule's vector is a sum of the training sentences' n-gram vectors. Here ridge regression
weights that sum, which halves the number of rules that a given recall needs. The vectors are rows of the head.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from semparse.data.tokens import Sentence
from semparse.hybrid.candidates import Candidates, Derivations, subset
from semparse.hybrid.derivation import HybridTree
from semparse.hybrid.features import RELEVANCE, Features
from semparse.hybrid.forest import HybridForest
from semparse.hybrid.grammar import Mask
from semparse.hybrid.lexicon import Reading
from semparse.hybrid.templates import production
from semparse.meaning.tree import Tree

_TERM_WEIGHTS = (1.0, 0.5, 0.3)
"""Of unigrams, bigrams and trigrams."""
_SAME_PREDICATE = 0.3
"""How relevant a rule is to a sentence that uses it with other types."""


def learn_relevance(features: Features, readings: Sequence[Reading], golds: Sequence[Derivations]) -> None:
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import lsqr

    head, symbols = features.head, features.grammar.symbols
    terms: dict[str, int] = {}
    cells = [
        (row, terms.setdefault(term, len(terms)))
        for row, each in enumerate(readings)
        for term in _terms(each)
    ]
    weights = np.array([_TERM_WEIGHTS[term.count("\t")] for term in terms])
    sentences, columns = np.array(cells).T
    vectors = csr_array((weights[columns], (sentences, columns)))

    used = np.zeros((len(symbols), len(golds)))
    for sentence, gold in enumerate(golds):
        used[[node.symbol for node in gold.nodes], sentence] = 1
    rows = np.zeros((len(terms), head.width), np.float32)
    for index in np.flatnonzero(features.grammar.selectable):
        alike = [symbol.rule.template == symbols[index].rule.template for symbol in symbols]
        wanted = used[index] + _SAME_PREDICATE * used[alike].any(0)
        column = head.columns.index(f"production {production(symbols[index])}")
        rows[:, column] = weights * lsqr(vectors, wanted, damp=1.0, atol=1e-3, btol=1e-3)[0]
    head.grow(list(terms), torch.from_numpy(rows))


def select(features: Features, readings: Sequence[Reading], whole: Candidates) -> Mask:
    """Choose symbols [symbols, batch]: the most relevant rules, the roots and the names that match."""
    grammar, settings, row = features.grammar, features.settings.selection, features.head.rows.get
    lengths = np.array([len(reading.words) for reading in readings])
    rows = np.zeros((len(readings), len(_TERM_WEIGHTS) * lengths.max()), np.int64)
    for padded, reading in zip(rows, readings, strict=True):
        found = [row(term, 0) for term in _terms(reading)]
        padded[: len(found)] = found
    relevance = features.score({RELEVANCE: rows})[RELEVANCE].detach().cpu().numpy()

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
    unpruned: Callable[[Sequence[Sentence]], HybridForest]

    def best(self, k: int) -> list[list[HybridTree]]:
        found = replace(self.whole, candidates=subset(self.whole.candidates, self.keep)).best(k)
        sentences = [source.reading.sentence for source in self.whole.sources]
        # Below zero, a parse has more evidence against it than for it.
        weak = [index for index, trees in enumerate(found) if not trees or trees[0].score < 0]
        if weak:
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
