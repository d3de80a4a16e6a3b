"""How likely a parse is to be right: its probability under the model, calibrated on held-out examples."""

import math
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from numpy.typing import NDArray

from semparse.data.tokens import Sentence
from semparse.data.training_set import TrainingSet
from semparse.meaning.tree import Tree
from semparse.parser.device import batches
from semparse.scoring.forest import Model

_SURE = 1e-5
"""Single precision cannot tell probabilities apart that are closer than this to 1."""
_OFF_TOPIC_ODDS = 0.02
_OFF_TOPIC_NOVELTY = 0.5
"""Text about something else is taken to have this share of words that training never showed."""


def log_odds(model: Model, sentences: Sequence[Sentence], meanings: Sequence[Tree]) -> NDArray[np.float64]:
    """Return each meaning's log-odds: all of its derivations against all others."""
    log_probabilities = np.empty(len(sentences))
    with torch.inference_mode():
        for batch in batches(sentences, model):
            together = [sentences[index] for index in batch]
            forest, distinct = model.forest(together), list(dict.fromkeys(together))
            own = forest.constrained([meanings[index] for index in batch]).log_partition()
            # A sentence's alternatives share its partition.
            totals = (forest if len(distinct) == len(together) else model.forest(distinct)).log_partition()
            place = {sentence: index for index, sentence in enumerate(distinct)}
            shares = own - totals[[place[sentence] for sentence in together]]
            log_probabilities[batch] = shares.nan_to_num(-math.inf).tolist()
    clipped = log_probabilities.clip(-50, -_SURE)
    return np.asarray(clipped - np.log(-np.expm1(clipped)))


@dataclass
class Calibration:
    """Platt scaling of the log-odds."""

    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, odds: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(np.exp(-np.logaddexp(0, -(self.slope * odds + self.shift))))

    @classmethod
    def fit(cls, odds: NDArray[np.float64], right: NDArray[np.bool_]) -> tuple["Calibration", float]:
        """Return the best scaling and its loss. A prior keeps it near the identity when examples are few."""
        inputs, identity, prior = (
            np.stack([odds, np.ones_like(odds)], 1),
            np.array([1.0, 0.0]),
            np.array([4.0, 2.0]),
        )
        # This bound on the curvature (Böhning and Lindsay 1988) makes every step an improvement.
        inverse_bound = np.linalg.inv(inputs.T @ inputs / 4 + np.diag(prior))
        point = identity
        for _ in range(300):
            point = point - inverse_bound @ (
                inputs.T @ (cls(*point)(odds) - right) + prior * (point - identity)
            )
        point[0] = max(point[0], 0.05)
        loss = (
            np.logaddexp(0, np.where(right, -1, 1) * (inputs @ point)).sum()
            + prior @ (point - identity) ** 2 / 2
        )
        return cls(*point.tolist()), float(loss)


@dataclass
class Topic:
    """A model spreads all of its belief over its own meanings, so it cannot tell that none applies."""

    words: set[str] = field(default_factory=set)
    novelty: float = _OFF_TOPIC_NOVELTY
    """The share of new words to expect in a sentence that is on topic (Good 1953), apart from its values."""
    new_values: float = _OFF_TOPIC_NOVELTY
    """The share of such sentences that have a value with a new word."""

    @classmethod
    def fit(cls, data: TrainingSet) -> "Topic":
        counts = Counter(token for pair in data.pairs for token in pair.sentence.tokens)
        new_words = new_values = 1
        for sentence, meaning in data.pairs:
            if once := [token for token in sentence.tokens if counts[token] == 1]:
                values = set(data.tokenizer.phrase(data.language.write(meaning)))
                new_words += sum(token not in values for token in once)
                new_values += not values.isdisjoint(once)
        shares = (new_words / (counts.total() + 1), new_values / (len(data.pairs) + 1))
        listed = {token for name in data.names for token in name.tokens}
        return cls(listed | set(counts), *(min(_OFF_TOPIC_NOVELTY, share) for share in shares))

    def probability(self, tokens: Sequence[str], values: Container[str]) -> float:
        """Return the probability that a sentence is on topic, given the words that its meaning holds."""
        new = [token for token in tokens if token not in self.words]
        copied = sum(token in values for token in new)
        against = (
            math.log(_OFF_TOPIC_ODDS)
            + (len(new) - copied) * math.log(_OFF_TOPIC_NOVELTY / self.novelty)
            + bool(copied) * math.log(_OFF_TOPIC_NOVELTY / self.new_values)
            + (len(tokens) - len(new)) * math.log((1 - _OFF_TOPIC_NOVELTY) / (1 - self.novelty))
        )
        return 1 / (1 + math.exp(min(against, 100)))
