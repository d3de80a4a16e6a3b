"""Updates to a head, with the running average of its weights (Collins 2002)."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from semparse.scoring.head import Head


class Weights:
    """The average after T steps is `weight - lag / T`, so an update touches only its own weights."""

    def __init__(self, head: Head) -> None:
        self.head = head
        self.steps = 0
        """How many steps have been averaged. The training loop counts them."""
        self.examples = 0
        """How many examples have been learned from."""
        self._lag = torch.zeros_like(head.weight)
        self.tuner: torch.optim.Optimizer | None = None
        """Updates an encoder that is being fine-tuned. Its weights are not averaged."""
        if head.encoder and head.encoder.settings.tune:
            tuned = [value for value in head.encoder.parameters() if value.requires_grad]
            self.tuner = torch.optim.AdamW(tuned, head.encoder.settings.learning_rate)

    @property
    def lag(self) -> Tensor:
        weight = self.head.weight
        if len(self._lag) < len(weight):
            self._lag = pad(self._lag, (0, 0, 0, len(self.head.bag.weight) - len(self._lag)))
        return self._lag[: len(weight)]

    def add(self, indices: Tensor, change: Tensor) -> None:
        """Add to the weights at distinct flat indices, or to distinct whole rows if `change` is 2-D."""
        shape = (-1, *change.shape[1:])
        self.head.weight.view(shape).index_add_(0, indices, change)
        if self.steps:
            self.lag.view(shape).index_add_(0, indices, change, alpha=self.steps)

    def finish(self) -> None:
        """Replace the weights by their average, in place: they may be most of the memory."""
        self.head.weight.sub_(self.lag.div_(max(self.steps, 1)))
        self.steps, self._lag = 0, self._lag.new_zeros(0, self.head.width)
