"""Everything that decides how a parser is trained."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from typing import Any, cast

from semparse.errors import SettingsError, require
from semparse.meaning.language import Language
from semparse.parser.registry import LEARNERS, MODELS

_AT_LEAST_ONE = {"epochs", "batch_size", "k", "beam", "seeds"}
_ABOVE_ZERO = {"loss_scale"}
_BELOW_ONE = {"dropout", "calibration_share"}
_AT_MOST_ONE = {"averaged_share"}
_SEED_STEP = 1000
"""Far apart, so that the ensembles of seeds 1, 2 and 3 share no member."""


@dataclass
class EnsembleSettings:
    seeds: int = 1
    """How many models to train with these settings. The first proposes meanings, and all vote."""
    others: list[str] = field(default_factory=list)
    """Further voters, each as changes to the model's defaults: `"learner=likelihood model.dropout=0"`."""
    explained_words: float = 0.0
    """How much to favour a meaning whose parts go with the sentence's words."""


@dataclass
class TrainSettings:
    model: Any = None
    learner: Any = None
    seed: int = 1
    device: str = "cpu"
    calibration_share: float = 0.2
    """A second model trains without this share of the examples, to calibrate confidence on. 0 skips it."""
    ensemble: EnsembleSettings = field(default_factory=EnsembleSettings)

    def voters(self) -> list["TrainSettings"]:
        """Return the settings of the ensemble's other models."""
        kinds = [self] * (self.ensemble.seeds - 1)
        kinds += [_voter(changes, self.model.name) for changes in self.ensemble.others]
        return [
            TrainSettings(kind.model, kind.learner, self.seed + _SEED_STEP * number, self.device)
            for number, kind in enumerate(kinds, 1)
        ]

    def check(self) -> None:
        """Refuse a setting that is out of range, by name."""
        for path, value in flatten(asdict(self)).items():
            if isinstance(value, int | float):
                _check_range(path, value)
        models = {name: entry.settings for name, entry in MODELS.items()}
        for group, known in (("model", models), ("learner", LEARNERS)):
            chosen = getattr(self, group)
            if chosen.name not in known or type(known[chosen.name]()) is not type(chosen):
                raise SettingsError(
                    f"{group}.name cannot be {chosen.name!r}; write {group}={'|'.join(known)}"
                )
        self.model.check()
        encoder = getattr(self.model, "encoder", None)
        if encoder and encoder.name and self.learner.name != "likelihood":
            raise SettingsError(
                "model.encoder needs learner=likelihood, the only one that trains dense scores"
            )
        for voter in self.voters():
            voter.check()


def read_changes(changes: Iterable[str]) -> dict[str, object]:
    """Read settings written as `key=value`."""
    import yaml

    values = {}
    for change in changes:
        key, _, text = change.partition("=")
        if not (key and text):
            raise SettingsError(f"{change!r} is not a setting: write key=value, as in learner.epochs=5")
        try:
            values[key] = yaml.safe_load(text)
        except (yaml.YAMLError, ValueError):
            raise SettingsError(f"cannot set {key}: {text!r} is not a value") from None
    return values


def choose_settings(language: Language, changes: Mapping[str, object]) -> TrainSettings:
    """Apply changes such as `{"learner": "mira", "learner.epochs": 5}` to the defaults for such meanings."""
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException

    changes = flatten(changes)
    model = str(changes.pop("model", None) or ("fubl" if language.lambdas else "hybrid"))
    require("model", model, MODELS)
    tuned = MODELS[model].learners
    learner = str(changes.pop("learner", None) or next(iter(tuned)))
    require("learner", learner, LEARNERS)

    defaults = TrainSettings(MODELS[model].settings(), LEARNERS[learner](**tuned.get(learner, {})))
    config = OmegaConf.structured(defaults)
    for key, value in changes.items():
        try:
            OmegaConf.update(config, key, value)
            OmegaConf.select(config, key, throw_on_missing=True)
        except (OmegaConfBaseException, ValueError, LookupError) as error:
            problem = str(error).splitlines()[0] + _suggestion(key, flatten(asdict(defaults)))
            raise SettingsError(f"cannot set {key}: {problem}") from None
    return cast(TrainSettings, OmegaConf.to_object(config))


def flatten(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in fields.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


def _suggestion(key: str, known: Mapping[str, object]) -> str:
    near = [path for path in known if path.endswith(f".{key}")] or get_close_matches(key, known, 1)
    return f"; did you mean {near[0]}?" if near and key not in known else ""


def _voter(changes: str, model: str) -> TrainSettings:
    values = read_changes(changes.split())
    if any(key.partition(".")[0] not in ("model", "learner") for key in values):
        raise SettingsError(f"ensemble.others has {changes!r}, but a voter sets only its model and learner")
    return choose_settings(Language(), {"model": model, **values})


def _check_range(path: str, value: float) -> None:
    key = path.rpartition(".")[2]
    least = 1 if key in _AT_LEAST_ONE else 0
    if not value >= least:  # so written to refuse NaN
        raise SettingsError(f"{path} is {value}, but must be at least {least}")
    if key in _ABOVE_ZERO and not value:
        raise SettingsError(f"{path} must be above 0")
    if (key in _BELOW_ONE and value >= 1) or (key in _AT_MOST_ONE and value > 1):
        raise SettingsError(f"{path} is {value}, but is a share, between 0 and 1")
