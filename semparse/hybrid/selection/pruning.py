"""Choose each sentence's symbols by relevance, and decode with those."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor

from semparse.data.tokens import Sentence
from semparse.hybrid.chart.candidates import subset
from semparse.hybrid.derivation import HybridTree
from semparse.hybrid.forest import HybridForest
from semparse.hybrid.grammar.symbols import Grammar, Mask
from semparse.hybrid.selection.relevance import relevance_of
from semparse.hybrid.settings import SelectionSettings
from semparse.meaning.tree import Tree

_MANY_PAIRS = 10_000
_LARGE_VOTE = 5.0


def suited(settings: SelectionSettings, grammar: Grammar) -> SelectionSettings:
    """Unless the user chose, prune a large grammar, and in training too."""
    if settings.enabled is not None:
        return settings
    if grammar.pairs <= _MANY_PAIRS:
        return replace(settings, enabled=False)
    return replace(settings, enabled=True, in_training=True, spare=3 * settings.spare, vote=_LARGE_VOTE)


def select(forest: HybridForest, vote: float) -> Mask:
    """Choose symbols [symbols, batch]: the most relevant rules, the roots and the names that match.

    With a `vote`, the forest's scores also take in each rule's relevance.
    """
    features, whole, lengths = forest.scores.features, forest.candidates, forest.scores.lengths
    grammar, settings = features.grammar, features.settings.selection
    scores, half = relevance_of(features, [source.reading for source in forest.sources])
    if vote:
        forest.scores.starts = forest.scores.starts + vote * (scores - half).clamp(-half, half)[:, None]
    relevance = scores.cpu().numpy()

    usable = np.repeat(~whole.pinned, len(lengths), 1)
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
