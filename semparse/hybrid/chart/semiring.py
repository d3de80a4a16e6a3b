"""The two ways to sum over derivations: keep the best, or add their probabilities."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

import torch
from torch import Tensor

ZERO = -1e30
"""The score of the impossible. It absorbs any real score exactly, and unlike -inf has no NaN gradients."""
POSSIBLE = ZERO / 2
"""Every real score is above this."""
_LOG2_E = math.log2(math.e)
_MOST_TERMS = 1 << 26
"""A sum over children is taken in parts past this size, so that a large grammar fits in memory."""

Table = Any
"""A tensor, or a NumPy array if the semiring is the compiled one."""
SlotSums = Callable[[Table], Table]
"""From symbols' scores [symbols, starts, batch] to the sum over each slot's children [slots, ...]."""


class Semiring(NamedTuple):
    """Multiplication is `+` in all of them."""

    plus: Callable[[Table, Table], Table]
    sum: Callable[[Table], Table]
    """Sums over the first axis."""
    slot_sums: Callable[[Table, Table | None], SlotSums]
    """Takes edges [choices, slots, starts?, batch?] and their `Potentials.choices`."""
    concatenate: Callable[..., Table] = torch.cat
    take: Callable[[Tensor], Table] = lambda tensor: tensor
    """Turns a tensor into the kind of table that these operations work on."""


def _term_by_term(semiring: Semiring, edges: Tensor, choices: Tensor | None, scores: Tensor) -> Table:
    children, slots = scores.unsqueeze(1), edges.shape[1]
    if choices is not None:
        chosen = choices.unsqueeze(2).expand(-1, -1, scores.shape[1], -1)
        children = children.expand(-1, slots, -1, -1).gather(0, chosen)
    size = 1 + _MOST_TERMS // max(1, slots * scores.shape[1:].numel())
    if size >= len(edges):
        return semiring.sum(children + edges)
    parts = zip(children.split(size), edges.split(size), strict=True)
    return reduce(semiring.plus, (semiring.sum(child + edge) for child, edge in parts))


def _log_slot_sums(edges: Tensor, choices: Tensor | None) -> SlotSums:
    if choices is not None or edges.shape[2:] != (1, 1):
        return partial(_term_by_term, LOG, edges, choices)
    # Shared edges make it a matrix product of probabilities; doubles give that a range of 700 nats.
    matrix = _exp(edges.flatten(1).double()).T

    def multiply(children: Tensor) -> Tensor:
        shift = children.detach().amax(0)
        total = matrix @ _exp((children - shift).double()).flatten(1)
        scores = total.clamp_min(1e-300).log().to(children.dtype).masked_fill(total == 0, ZERO)
        return scores.view(len(matrix), *shift.shape) + shift

    return multiply


def _log_sum(scores: Tensor) -> Tensor:
    if len(scores) == 1:
        return scores.squeeze(0)
    shift = scores.detach().amax(0)
    return _exp(scores - shift).sum(0).log() + shift


def _exp(scores: Tensor) -> Tensor:
    # `exp`, and so `logsumexp`, is over ten times slower on a CPU where it underflows, as it does at ZERO.
    return (scores * _LOG2_E).exp2()


MAX: Semiring = Semiring(
    torch.maximum,
    partial(torch.amax, dim=0),
    lambda edges, choices: partial(_term_by_term, MAX, edges, choices),
)
LOG = Semiring(torch.logaddexp, _log_sum, _log_slot_sums)
