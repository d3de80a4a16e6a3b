"""What a model offers to learners and to the parser."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from semparse.data.tokens import Sentence
from semparse.data.training_set import Name, Pair
from semparse.meaning.tree import Tree
from semparse.scoring.head import Head


class Step(NamedTuple):
    """A node of a derivation as people see it: a label over the tokens from `start` up to `end`."""

    label: str
    start: int
    end: int
    children: tuple["Step", ...] = ()


class Derivation(Protocol):
    @property
    def meaning(self) -> Tree: ...

    @property
    def score(self) -> float: ...

    def features(self) -> NDArray[np.int64]:
        """Return the flat index into the head of each feature, as often as it fires."""

    def steps(self) -> Step: ...


class Forest(Protocol):
    """Every derivation of each sentence in a batch, scored by the weights that it was built under."""

    def best(self, k: int) -> Sequence[Sequence[Derivation]]:
        """Return the best derivation of each sentence's k best distinct meanings, best first."""

    def log_partition(self) -> Tensor:
        """Return the differentiable log-sum of each sentence's derivations; -inf where there is none."""

    def constrained(self, meanings: Sequence[Tree]) -> "Forest":
        """Keep only the derivations that give each sentence its meaning."""


class Model(Protocol):
    """A model class also has `fit(settings, training_set)` and `restore(state, language, tokenizer)`."""

    head: Head

    @property
    def token_bytes(self) -> int:
        """A bound on the memory that a forest takes for each token of a 12-token sentence."""

    def forest(self, sentences: Sequence[Sentence], *, training: bool = False) -> Forest:
        """Outside training a model may prune more, or retry a sentence that has no parse."""

    def expand(self, batch: Sequence[Pair]) -> None:
        """Grow the grammar and the head before an update on this batch."""

    def obstacle(self, pair: Pair) -> str | None:
        """Say why a training example cannot be derived, if it cannot."""

    def add_names(self, names: Sequence[Name]) -> None: ...

    def state(self) -> dict[str, Any]:
        """Return all but the head's rows, as JSON. `restore` builds an empty head, for the caller to fill."""
