"""Following a run in Weights & Biases."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from semparse.experiment.folder import RunFolder
from semparse.experiment.settings import RunSettings, WandbSettings
from semparse.learn.loop import Epoch
from semparse.parser.settings import flatten


class Tracker:
    """Does nothing unless the settings choose W&B. Its failures are warnings, and cost no results."""

    def __init__(self, settings: RunSettings, folder: RunFolder, sweep: str | None) -> None:
        self._settings, self._folder, self._sweep = settings, folder, sweep
        self._run: Any = None

    def __enter__(self) -> "Tracker":
        if isinstance(self._settings.tracker, WandbSettings):
            with _tolerated("start"):
                self._start(self._settings.tracker)
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._run:
            with _tolerated("finish"):  # without it, the next job of a sweep would share this run
                self._run.finish(exit_code=int(failure is not None))

    def log_epoch(self, fold: int, epoch: Epoch) -> None:
        if self._run:
            stage = f"fold-{fold}" if len(self._folder.record["folds"]) > 1 else "train"
            curves = epoch._asdict()
            with _tolerated("log an epoch"):
                self._run.log({"epoch": curves.pop("number"), **flatten(curves, f"{stage}/")})

    def log_results(self, metrics: Mapping[str, Any], lines: Sequence[Mapping[str, Any]]) -> None:
        if not self._run:
            return
        import wandb

        with _tolerated("log the metrics"):
            figures = flatten(metrics)
            if self._settings.tuning:
                figures["objective"] = figures[self._settings.objective]
            self._run.log({name.replace(".", "/"): value for name, value in figures.items()})
        with _tolerated("log the predictions"):
            rows = [flatten(line) for line in lines]
            table = wandb.Table(columns=list(rows[0]), data=[list(row.values()) for row in rows])
            self._run.log({"predictions": table})
        with _tolerated("log the model"):
            artifact = wandb.Artifact(f"model-{self._run.id}", type="model")
            for model in map(self._folder.model, self._folder.record["folds"]):
                artifact.add_dir(str(model), name=model.relative_to(self._folder.path).as_posix())
            self._run.log_artifact(artifact)

    def _start(self, chosen: WandbSettings) -> None:
        mode: Any = chosen.mode or os.environ.get("WANDB_MODE") or "offline"
        if mode != "online":  # even offline, the client would send reports of its own crashes
            os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
        import wandb

        record = dict(self._folder.record)
        self._run = wandb.init(
            mode=mode,
            project=chosen.project or os.environ.get("WANDB_PROJECT") or "semparse",
            entity=chosen.entity,
            group=chosen.group or os.environ.get("WANDB_RUN_GROUP") or self._sweep,
            dir=self._folder.path,
            config=record.pop("config") | {"provenance": record},
            settings=wandb.Settings(console="off"),
        )
        self._run.define_metric("*", step_metric="epoch")


@contextmanager
def _tolerated(action: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        print(f"warning: W&B could not {action}, and the run goes on: {error}", file=sys.stderr)
