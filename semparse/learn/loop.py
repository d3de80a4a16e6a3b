"""The training loop that every model and learner shares."""

import time
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch

from semparse.data.training_set import Pair, TrainingSet
from semparse.learn import likelihood, mira
from semparse.learn.settings import LearnerSettings
from semparse.learn.weights import Weights
from semparse.meaning.language import Language
from semparse.scoring.forest import Model

Update = Callable[[Any, Model, Language, Sequence[Pair], Weights], list[float]]
UPDATES: dict[str, Update] = {"mira": mira.update, "likelihood": likelihood.update}

_BATCHES_SORTED_TOGETHER = 12


class Epoch(NamedTuple):
    number: int
    loss: float
    """The learner's mean loss over the examples that it could derive."""
    skipped: int
    """The examples that it could not."""
    seconds: float


def epochs(
    model: Model,
    data: TrainingSet,
    settings: LearnerSettings,
    weights: Weights,
    seed: int,
    done: int = 0,
    advance: Callable[[int], None] = lambda examples: None,
) -> Iterator[Epoch]:
    """Train, yielding after each epoch. Each has its own random stream, so a run can resume at any."""
    update = UPDATES[settings.name]
    for number in range(done + 1, settings.epochs + 1):
        started, losses = time.perf_counter(), []
        random = np.random.default_rng([seed, number])
        averaging = number > settings.epochs * (1 - settings.averaged_share)
        noise = int(random.integers(1 << 62))
        model.head.random.manual_seed(noise)
        with torch.random.fork_rng(devices=[], enabled=weights.tuner is not None):
            if weights.tuner:
                torch.default_generator.manual_seed(noise + 1)  # an encoder's dropout knows no other
            for batch in _batches(data.pairs, settings, random):
                model.expand(batch)
                losses += update(settings, model, data.language, batch, weights)
                weights.steps += averaging
                weights.examples += len(batch)
                advance(len(batch))
        yield Epoch(
            number, fmean(losses or [0.0]), len(data.pairs) - len(losses), time.perf_counter() - started
        )


def _batches(
    pairs: Sequence[Pair], settings: LearnerSettings, random: np.random.Generator
) -> list[Sequence[Pair]]:
    size = settings.batch_size
    if not settings.shuffle:
        return [pairs[start : start + size] for start in range(0, len(pairs), size)]
    shuffled = [pairs[index] for index in random.permutation(len(pairs))]
    batches: list[Sequence[Pair]] = []
    # A batch costs as much as its longest sentence, so group similar lengths.
    for start in range(0, len(pairs), size * _BATCHES_SORTED_TOGETHER):
        pool = sorted(
            shuffled[start : start + size * _BATCHES_SORTED_TOGETHER],
            key=lambda pair: len(pair.sentence.tokens),
        )
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return [batches[index] for index in random.permutation(len(batches))]
