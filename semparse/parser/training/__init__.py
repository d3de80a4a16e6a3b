"""From a training set to a parser."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import torch

from semparse.data.training_set import TrainingSet
from semparse.learn.loop import Epoch, epochs
from semparse.parser.confidence import Calibration
from semparse.parser.device import one_thread
from semparse.parser.ensemble import Reranker, Voter, explaining_labels
from semparse.parser.inputs import ExecutorSource, as_executor
from semparse.parser.parser import Parser, executor_name
from semparse.parser.prepare import functions_of
from semparse.parser.settings import TrainSettings
from semparse.parser.topic import Topic
from semparse.parser.training.calibration import MARGIN_SCALES, calibrate, hold_out
from semparse.parser.training.checkpoint import Checkpoint
from semparse.parser.training.coverage import underivable
from semparse.parser.training.progress import progress_bar

_ODDS_PER_EDIT = 2.5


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

    def unlogged(self) -> "Watch":
        """For the helper models, whose epochs are not the run's."""
        return Watch(self.progress, self.checkpoints)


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
        reasons = underivable(state.model, data)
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
    return Training(parser, state.history, reasons, seconds)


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
    quiet = watch.unlogged()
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
    return _ODDS_PER_EDIT / margin if (margin := settings.learner.margin()) else 1.0


def _calibrate(data: TrainingSet, settings: TrainSettings, watch: Watch) -> tuple[float, Calibration]:
    held_out, rest = hold_out(data.pairs, settings.calibration_share, settings.seed)
    if not held_out:
        return 1.0, Calibration()
    model = _learn(replace(data, pairs=rest), settings, watch.unlogged(), "calibrating").model
    return calibrate(model, held_out, data.language, MARGIN_SCALES if settings.learner.margin() else [1.0])
