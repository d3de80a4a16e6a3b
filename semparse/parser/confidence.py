"""How likely a parse is to be right: its probability under the model, calibrated on held-out examples."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from semparse.data.tokens import Sentence
from semparse.meaning.tree import Tree
from semparse.parser.device import batches
from semparse.scoring.forest import Model

_SURE = 1e-5
"""Single precision cannot tell probabilities apart that are closer than this to 1."""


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
        inputs = np.stack([odds, np.ones_like(odds)], 1)
        identity, prior = np.array([1.0, 0.0]), np.array([4.0, 2.0])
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
