"""The two ways to sum over derivations: keep the best, or add their probabilities."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

ZERO = -1e30
"""The score of the impossible. It absorbs any real score exactly, and unlike -inf has no NaN gradients."""
POSSIBLE = ZERO / 2
"""Every real score is above this."""


class Semiring(NamedTuple):
    """Multiplication is `+` in both."""

    plus: Callable[[Tensor, Tensor], Tensor]
    sum: Callable[[Tensor], Tensor]
    """Sums over the first axis."""
    linear: Callable[[Tensor], Callable[[Tensor], Tensor]]
    """Turns edges [children, slots, 1, 1] into a map from [children, starts, batch] to [slots, ...]."""
    pairs_per_call: int
    """About how many child-slot pairs `linear` handles in the time that calling it costs."""


def _max_linear(edges: Tensor) -> Callable[[Tensor], Tensor]:
    return lambda children: (children.unsqueeze(1) + edges).amax(0)


def _log_linear(edges: Tensor) -> Callable[[Tensor], Tensor]:
    # A matrix product of probabilities; doubles give it a range of 700 nats.
    matrix = edges.flatten(1).double().exp().T

    def apply(children: Tensor) -> Tensor:
        shift = children.detach().amax(0)
        total = matrix @ (children - shift).double().exp().flatten(1)
        scores = total.clamp_min(1e-300).log().to(children.dtype).masked_fill(total == 0, ZERO)
        return scores.view(-1, *shift.shape) + shift

    return apply


def _log_sum(scores: Tensor) -> Tensor:
    return scores.squeeze(0) if len(scores) == 1 else scores.logsumexp(0)


MAX = Semiring(torch.maximum, lambda scores: scores.amax(0), _max_linear, 30_000)
LOG = Semiring(torch.logaddexp, _log_sum, _log_linear, 3_000_000)
