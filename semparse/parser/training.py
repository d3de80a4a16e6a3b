"""From a training set to a parser."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from semparse.data.training_set import Pair, TrainingSet
from semparse.learn.loop import Epoch, epochs
from semparse.parser.checkpoint import Checkpoint
from semparse.parser.confidence import Calibration, Topic, log_odds
from semparse.parser.device import batches, one_thread
from semparse.parser.ensemble import Reranker, Voter, explaining_labels
from semparse.parser.inputs import ExecutorSource, as_executor
from semparse.parser.parser import Parser, executor_name
from semparse.parser.prepare import functions_of
from semparse.parser.progress import progress_bar
from semparse.parser.settings import TrainSettings
from semparse.scoring.forest import Model

_MOST_TO_CALIBRATE = 1200
"""Calibration uses a sample of a larger training set, so that its cost stays bounded."""
_FEWEST_HELD_OUT = 2
_ODDS_PER_EDIT = 2.5
_MARGIN_SCALES = [2.0 ** (step / 2) for step in range(-4, 9)]


class Training(NamedTuple):
    parser: Parser
    history: list[Epoch]
    underivable: dict[int, str]
    """Why the model cannot derive a training example, by the example's index."""
    calibration_seconds: float


@dataclass(frozen=True)
class Watch:
    """How a run is followed and kept."""

    progress: bool = False
    checkpoints: Path | None = None
    on_epoch: Callable[[Epoch], None] = lambda epoch: None


def train(
    data: TrainingSet, settings: TrainSettings, executor: ExecutorSource = None, watch: Watch = Watch()
) -> Training:
    settings.check()
    executor = data.domain.executor if executor is None else executor
    execute = as_executor(executor)
    with one_thread(), torch.inference_mode(False):
        state = _learn(data, settings, watch, "training")
        started = time.perf_counter()
        scale, calibration = _calibrate(data, settings, watch)
        state.model.head.weight.mul_(scale)
        seconds = time.perf_counter() - started
        reranker = _reranker(data, settings, watch, _vote_weight(settings) / scale)
        underivable = _underivable(state.model, data)
    functions = functions_of(pair.meaning for pair in data.pairs)
    parser = Parser(
        settings.model.name,
        state.model,
        data.language,
        data.tokenizer,
        functions,
        Topic.fit(data),
        calibration,
        executor_name(executor),
        execute,
        reranker,
    )
    return Training(parser, state.history, underivable, seconds)


def _learn(data: TrainingSet, settings: TrainSettings, watch: Watch, stage: str) -> Checkpoint:
    folder = watch.checkpoints / stage if watch.checkpoints else None
    state = Checkpoint.start(data, settings, folder)
    done, size = len(state.history), len(data.pairs)
    with progress_bar(stage, done * size, settings.learner.epochs * size, watch.progress) as advance:
        for epoch in epochs(state.model, data, settings.learner, state.weights, settings.seed, done, advance):
            state.history.append(epoch)
            if folder:
                state.save(data, settings, folder)
            watch.on_epoch(epoch)
    state.weights.finish()
    return state


def _reranker(data: TrainingSet, settings: TrainSettings, watch: Watch, own_weight: float) -> Reranker | None:
    quiet = Watch(watch.progress, watch.checkpoints)
    voters = [
        Voter(voter.model.name, _learn(data, voter, quiet, f"voter {number}").model, _vote_weight(voter))
        for number, voter in enumerate(settings.voters(), 2)
    ]
    if not voters and not settings.ensemble.explained_words:
        return None
    explains = explaining_labels(data, settings.ensemble.explained_words * (1 + len(voters)))
    return Reranker(data.language, own_weight, voters, explains)


def _vote_weight(settings: TrainSettings) -> float:
    """Turn a model's scores into roughly log-odds."""
    return _ODDS_PER_EDIT / settings.learner.loss_scale if settings.learner.name == "mira" else 1.0


def _calibrate(data: TrainingSet, settings: TrainSettings, watch: Watch) -> tuple[float, Calibration]:
    """Train again without some examples, and see how sure that model should be of its parses of them.

    Margins have no natural unit, so MIRA's weights also get a scale that makes them log-probabilities.
    """
    order = np.random.default_rng(settings.seed).permutation(len(data.pairs))[:_MOST_TO_CALIBRATE]
    count = int(len(order) * settings.calibration_share)
    if count < _FEWEST_HELD_OUT:
        return 1.0, Calibration()
    held_out, rest = ([data.pairs[index] for index in sorted(part)] for part in np.split(order, [count]))
    model = _learn(
        replace(data, pairs=rest), settings, Watch(watch.progress, watch.checkpoints), "calibrating"
    ).model

    parsed, right = [], []
    with torch.no_grad():
        for batch in batches([pair.sentence for pair in held_out], model):
            pairs = [held_out[index] for index in batch]
            for pair, found in zip(
                pairs, model.forest([pair.sentence for pair in pairs]).best(1), strict=True
            ):
                parsed += [Pair(pair.sentence, best.meaning) for best in found]
                right += [
                    data.language.canonical(best.meaning) == data.language.canonical(pair.meaning)
                    for best in found
                ]
    if not parsed:
        return 1.0, Calibration()

    fits, weights = [], model.head.weight.clone()
    for scale in _MARGIN_SCALES if settings.learner.name == "mira" else [1.0]:
        torch.mul(weights, scale, out=model.head.weight)
        calibration, loss = Calibration.fit(log_odds(model, *zip(*parsed, strict=True)), np.array(right))
        fits.append((loss, scale, calibration))
    return min(fits, key=lambda fit: fit[0])[1:]


def _underivable(model: Model, data: TrainingSet) -> dict[int, str]:
    suspects, canonical = [], data.language.canonical
    with torch.no_grad():
        for batch in batches([pair.sentence for pair in data.pairs], model):
            sentences, meanings = zip(*(data.pairs[index] for index in batch), strict=True)
            found = model.forest(sentences).constrained(meanings).best(1)
            suspects += [
                index
                for index, meaning, gold in zip(batch, meanings, found, strict=True)
                if not gold or canonical(gold[0].meaning) != canonical(meaning)
            ]
    return {index: reason for index in sorted(suspects) if (reason := model.obstacle(data.pairs[index]))}
