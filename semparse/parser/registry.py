"""The models and learners by name. Their settings import without torch."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from semparse.ccg.settings import CcgSettings
from semparse.hybrid.settings import HybridSettings
from semparse.learn.settings import LearnerSettings, LikelihoodSettings, MiraSettings


class ModelEntry(NamedTuple):
    settings: Callable[[], Any]
    path: str
    """Of the model's class, which is imported when it is first needed."""
    learners: Mapping[str, Mapping[str, Any]]
    """What suits this model better than each learner's own defaults. The first is its default learner."""


_CCG_LEARNERS: dict[str, dict[str, Any]] = {
    "likelihood": {"epochs": 6, "batch_size": 1, "averaged_share": 0.8, "learning_rate": 0.3},
    "mira": {"epochs": 6, "batch_size": 1, "averaged_share": 0.8, "loss_scale": 2.0},
}
MODELS = {
    "hybrid": ModelEntry(HybridSettings, "semparse.hybrid.model.HybridModel", {"mira": {}, "likelihood": {}}),
    "ubl": ModelEntry(partial(CcgSettings, "ubl"), "semparse.ccg.model.CcgModel", _CCG_LEARNERS),
    "fubl": ModelEntry(partial(CcgSettings, "fubl"), "semparse.ccg.model.CcgModel", _CCG_LEARNERS),
}
LEARNERS: dict[str, Callable[..., LearnerSettings]] = {"mira": MiraSettings, "likelihood": LikelihoodSettings}


def model_class(name: str) -> Any:
    module, _, attribute = MODELS[name].path.rpartition(".")
    return getattr(import_module(module), attribute)
