"""Stochastic gradient ascent on the marginal likelihood of the gold meanings."""

from collections.abc import Sequence

import torch

from semparse.data.training_set import Pair
from semparse.learn.settings import LikelihoodSettings
from semparse.learn.weights import Weights
from semparse.meaning.language import Language
from semparse.scoring.forest import Model


@torch.enable_grad()
def update(
    settings: LikelihoodSettings, model: Model, language: Language, batch: Sequence[Pair], weights: Weights
) -> list[float]:
    """Take one step. Return each derivable example's negative log-likelihood."""
    head = model.head
    forest = model.forest([pair.sentence for pair in batch], training=True)
    gold = forest.constrained([pair.meaning for pair in batch]).log_partition()
    if not gold.isfinite().any():
        return []
    losses = forest.log_partition() - gold
    losses = losses[losses.isfinite()]
    if len(losses):
        losses.sum().backward()
        assert head.bag.weight.grad is not None
        gradient = head.bag.weight.grad.coalesce()
        rows = gradient.indices()[0]
        step = settings.learning_rate / (1 + settings.decay * weights.examples)
        weights.add(rows, -step * gradient.values() * head.rates(rows))
        if weights.tuner:
            weights.tuner.step()
        head.zero_grad()
    return losses.tolist()
