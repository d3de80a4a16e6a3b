"""The state of a training run after an epoch, from which it continues to the same result."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from semparse.data.training_set import TrainingSet
from semparse.errors import SettingsError
from semparse.learn.loop import Epoch
from semparse.learn.weights import Weights
from semparse.parser.device import resolve_device
from semparse.parser.registry import model_class
from semparse.parser.saving import storage
from semparse.parser.saving.snapshot import pack, prefixed, restore_model, snapshot_model, under, unpack
from semparse.parser.settings import TrainSettings
from semparse.scoring.forest import Model


@dataclass
class Checkpoint:
    model: Model
    weights: Weights
    history: list[Epoch] = field(default_factory=list)

    @classmethod
    def start(cls, data: TrainingSet, settings: TrainSettings, folder: Path | None) -> "Checkpoint":
        """Continue from the folder's checkpoint if it has one."""
        device = resolve_device(settings.device)
        if folder is None or not (folder / storage.MANIFEST).exists():
            model = model_class(settings.model.name).fit(settings.model, data)
            model.head.to(device)
            return cls(model, Weights(model.head))
        content, tensors = storage.read(folder)
        if content["fingerprint"] != _fingerprint(data, settings):
            raise SettingsError(f"cannot resume from {folder}: it was trained with other settings or data")
        model = restore_model(content, tensors, device)[0]
        weights = Weights(model.head)
        weights.steps, weights.examples = content["steps"], content["examples"]
        unpack("lag", tensors, weights.lag)
        if weights.tuner:
            state = weights.tuner.state_dict()
            for name, value in under("tuner", tensors).items():
                parameter, key = name.split(".")
                state["state"].setdefault(int(parameter), {})[key] = value
            weights.tuner.load_state_dict(state)
        return cls(model, weights, [Epoch(*epoch) for epoch in content["history"]])

    def save(self, data: TrainingSet, settings: TrainSettings, folder: Path) -> None:
        content, tensors = snapshot_model(settings.model.name, self.model, data.language, data.tokenizer)
        content |= {
            "fingerprint": _fingerprint(data, settings),
            "steps": self.weights.steps,
            "examples": self.weights.examples,
            "history": self.history,
        }
        for parameter, moments in (
            self.weights.tuner.state_dict()["state"].items() if self.weights.tuner else ()
        ):
            tensors |= prefixed(f"tuner.{parameter}", moments)
        storage.write(folder, content, tensors | pack("lag", self.weights.lag))


def _fingerprint(data: TrainingSet, settings: TrainSettings) -> str:
    decisive = [asdict(settings.model), asdict(settings.learner), settings.seed, data.pairs, data.names]
    return hashlib.sha256(json.dumps(decisive).encode()).hexdigest()
