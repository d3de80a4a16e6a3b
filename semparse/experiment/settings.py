"""The settings of one run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from semparse.domains import BUILTIN
from semparse.errors import SettingsError, require
from semparse.evaluate.metrics import FIGURES, METRICS
from semparse.parser.settings import TrainSettings, flatten

INCIDENTAL = ("resume", "progress", "tracker", "objective", "tuning")
"""Settings that change how a run is followed, and none of its results."""
_OBJECTIVES = [f"{metric}.{figure}" for metric in METRICS for figure in FIGURES]


@dataclass
class DataSettings:
    name: str
    fold: int | None = None
    """Run only this fold, counting from 0, so that each fold can be a job of its own."""


@dataclass
class DemoData(DataSettings):
    name: str = "demo"
    split: str = "standard"
    """Or `tune`: five folds of the training examples."""


@dataclass
class PublicData(DataSettings):
    name: str = "geo880"
    lang: str = "en"
    form: str = "funql"
    split: str = "standard"
    folds: list[int] | None = None
    """Run only these folds of the split, counting from 0."""
    also: list[str] = field(default_factory=list)
    """Train on the same examples in these languages too."""
    bare: bool = False
    """Withhold the corpus's types and names, as if it were a two-column file."""


@dataclass
class FileData(DataSettings):
    name: str = "files"
    train: str = "???"
    test: str | None = None
    """Without this or `dev`, the run is a cross-validation of the training file."""
    dev: str | None = None
    """In place of `test`: held-out examples that a search may choose settings on."""
    entities: str | None = None
    unordered: list[str] = field(default_factory=list)
    executor: str | None = None
    """The name of a built-in executor."""
    folds: int = 5


@dataclass
class TrackerSettings:
    name: str = "none"


@dataclass
class WandbSettings(TrackerSettings):
    name: str = "wandb"
    mode: str | None = None
    """`offline`, `online` or `disabled`. By default WANDB_MODE, and without that `offline`."""
    project: str | None = None
    """By default WANDB_PROJECT, and without that `semparse`."""
    entity: str | None = None
    group: str | None = None
    """By default, the jobs of a sweep are grouped under the sweep's name."""


@dataclass
class RunSettings(TrainSettings):
    data: Any = None
    tracker: Any = None
    resume: str | None = None
    """The folder of an interrupted run."""
    progress: bool = True
    objective: str = "exact.f1"
    """The score that a search maximises."""
    tuning: bool = False
    """Settings will be chosen by this run's score, so a test split is refused. Optuna implies it."""

    def check(self) -> None:
        super().check()
        require("objective", self.objective, _OBJECTIVES)
        # Another name would only relabel the run. A public corpus's name does choose it.
        for group, chosen in (("tracker", self.tracker), ("data", self.data)):
            if chosen and not isinstance(chosen, PublicData) and chosen.name != type(chosen).name:
                raise SettingsError(f"{group}.name cannot be {chosen.name!r}; write {group}={chosen.name}")
        if isinstance(self.tracker, WandbSettings) and self.tracker.mode:
            require("tracker.mode", self.tracker.mode, ["offline", "online", "disabled"])
        if isinstance(self.data, FileData) and self.data.executor is not None:
            require("data.executor", self.data.executor, BUILTIN)
        if self.tuning:
            self._refuse_test_data()

    def _refuse_test_data(self) -> None:
        problem = "a search must not choose settings by a test score"
        if isinstance(self.data, FileData):
            if self.data.test:
                raise SettingsError(f"{problem}: leave out data.test to cross-validate, or give data.dev")
        elif not self.data.split.endswith("tune"):
            raise SettingsError(f"{problem}: use a tuning split, as in data.split=tune")

    def to_json(self) -> dict[str, Any]:
        """With whole paths, so that a run can be resumed from any folder."""
        fields = asdict(self)
        for key in ("train", "test", "dev", "entities"):
            if fields["data"].get(key):
                fields["data"][key] = str(Path(fields["data"][key]).resolve())
        return fields


def decisive(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings that decide a run's results, by their dotted names."""
    return flatten({key: value for key, value in config.items() if key not in INCIDENTAL})


def differing(*configs: Mapping[str, Any]) -> list[str]:
    keys = dict.fromkeys(key for config in configs for key in config)
    return [key for key in keys if any(config.get(key) != configs[0].get(key) for config in configs)]
