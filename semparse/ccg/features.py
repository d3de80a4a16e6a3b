"""The features of a derivation, as integer keys that compiled loops can build and look up."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numba.extending import register_jitable

from semparse.ccg.compiled import Array, Index, compiled, look_up
from semparse.errors import SettingsError
from semparse.scoring.head import Head


class Kind(NamedTuple):
    name: str
    fields: tuple[str, ...]
    rate: float


KINDS = [Kind("", (), 0.0)]


def _kind(name: str, fields: str, rate: float) -> int:
    KINDS.append(Kind(name, tuple(fields.split()), rate))
    return len(KINDS) - 1


LEXEME = _kind("lexeme", "lexeme", 1.0)
NAME = _kind("name", "number", 0.1)
TEMPLATE = _kind("template", "template", 0.1)
ENTRY = _kind("entry", "lexeme template", 1.0)
FILLING = _kind("filling", "filling template", 0.5)
TEMPLATE_BEFORE = _kind("template_before", "word template", 0.2)
TEMPLATE_AFTER = _kind("template_after", "word template", 0.2)
WORD = _kind("word", "word family", 0.3)
WORD_BEFORE = _kind("word_before", "word family", 0.3)
WORD_AFTER = _kind("word_after", "word family", 0.3)
WORD_EARLIER = _kind("word_earlier", "word family", 0.1)
WORD_ANYWHERE = _kind("word_anywhere", "word family", 0.1)
SKIP = _kind("skip", "", 0.05)
SKIP_WORD = _kind("skip_word", "word", 1.0)
SKIP_PAIR = _kind("skip_pair", "word word number", 0.2)
RULE = _kind("rule", "rule", 0.05)
JOINING = _kind("joining", "family family rule", 0.3)
ARGUMENT = _kind("argument", "role family", 0.5)
GRANDCHILD = _kind("grandchild", "role family family", 0.3)
SIBLINGS = _kind("siblings", "family family family", 0.3)
SHARED = _kind("shared", "role role", 0.3)
SHARED_SIBLING = _kind("shared_sibling", "role role family", 0.3)
LEXEME_PRIOR = _kind("lexeme_prior", "tenths", 0.0)
TEMPLATE_PRIOR = _kind("template_prior", "tenths", 0.0)
SKIP_PRIOR = _kind("skip_prior", "tenths", 0.0)
ASSOCIATION = _kind("association", "tenths", 0.0)
HANDICAP = _kind("handicap", "", 0.0)

RARE = _kind("rare", "kind", 0.1)
WORD_SHAPE = _kind("word_shape", "word family number", 0.2)
PAIR_BEFORE = _kind("pair_before", "word word family", 0.2)
OPENING = _kind("opening", "word family", 0.2)

_WIDE, _NARROW = 22, 14
WIDE_VALUES = 1 << _WIDE


@register_jitable
def key(kind: int, first: int, second: int, third: int) -> int:
    return ((kind << _WIDE | first) << _WIDE | second) << _NARROW | third & (1 << _NARROW) - 1


@register_jitable
def kind_of(packed: Any) -> Any:
    return packed >> 2 * _WIDE + _NARROW


def fields(packed: int) -> tuple[int, int, int, int]:
    rest, third = divmod(packed, 1 << _NARROW)
    rest, second = divmod(rest, WIDE_VALUES)
    return *divmod(rest, WIDE_VALUES), second, third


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
