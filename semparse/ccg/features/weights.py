"""The weight of each feature's key: rows of the head, and a view of them for compiled loops."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from semparse.ccg.features.kinds import KINDS, fields, kind_of
from semparse.ccg.kernels.compiling import Array, compiled
from semparse.ccg.kernels.hashing import Index, look_up
from semparse.errors import SettingsError
from semparse.scoring.head import Head


class Scorer(NamedTuple):
    """A snapshot of the head for compiled loops: a hash table from key to row, and each row's weight."""

    slots: Array
    weights: Array


@compiled
def weight(scorer: Scorer, feature: int) -> float:
    return float(scorer.weights[look_up(scorer.slots, feature)])


@compiled
def total(scorer: Scorer, features: Array, start: int, end: int) -> float:
    score = 0.0
    for index in range(start, end):
        score += weight(scorer, features[index])
    return score


class Features:
    """The head, and which of its rows each key has. A key without one weighs nothing."""

    def __init__(
        self,
        rates: Mapping[str, float],
        writers: Mapping[str, Callable[[int], str]],
        keys: Sequence[int] = (),
    ) -> None:
        """`writers` prints each kind of field. `keys` are those of a saved head's rows."""
        defaults = {kind.name: kind.rate for kind in KINDS[1:]}
        if unknown := rates.keys() - defaults.keys():
            raise SettingsError(f"model.rates has no {min(unknown)!r}; it has {', '.join(defaults)}")
        chosen = {**defaults, **rates}
        self.head = Head(["weight"], {name: [rate] for name, rate in chosen.items()})
        self.rows = Index()
        self.rows.extend(keys)
        self._writers = writers
        self._is_learned = np.array([False, *chosen.values()], bool)

    def scorer(self) -> Scorer:
        return Scorer(self.rows.slots, self.head.weight.cpu().numpy()[:, 0].ravel())

    def add(self, initial: Mapping[int, float]) -> None:
        """Give a row to each of these features that has none, at its initial weight."""
        features = np.fromiter(initial, np.int64)
        if new := features[self.rows.numbers(features) == 0].tolist():
            self.head.grow(
                list(map(self._name, new)), torch.tensor([[float(initial[feature])] for feature in new])
            )
            self.rows.extend(new)

    def add_seen(self, features: Array) -> None:
        """Give a row at zero to each feature that has none and that updates could change."""
        new = features[(self.rows.numbers(features) == 0) & self._is_learned[kind_of(features)]]
        if len(new):
            self.add(dict.fromkeys(new.tolist(), 0.0))

    def _name(self, feature: int) -> str:
        kind, *values = fields(feature)
        name, kinds, _ = KINDS[kind]
        return f"{name}=" + " & ".join(
            [self._writers[field](value) for field, value in zip(kinds, values, strict=False)]
        )
