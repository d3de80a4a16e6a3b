"""The models and learners by name. Their settings import without torch."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from semparse.hybrid.settings import HybridSettings
from semparse.learn.settings import LearnerSettings, LikelihoodSettings, MiraSettings


class ModelEntry(NamedTuple):
    settings: Callable[[], Any]
    path: str
    """Of the model's class, which is imported when it is first needed."""
    learners: Mapping[str, Mapping[str, Any]]
    """What suits this model better than each learner's own defaults. The first is its default learner."""


MODELS = {
    "hybrid": ModelEntry(HybridSettings, "semparse.hybrid.model.HybridModel", {"mira": {}, "likelihood": {}}),
}
LEARNERS: dict[str, Callable[..., LearnerSettings]] = {"mira": MiraSettings, "likelihood": LikelihoodSettings}


def model_class(name: str) -> Any:
    module, _, attribute = MODELS[name].path.rpartition(".")
    return getattr(import_module(module), attribute)
