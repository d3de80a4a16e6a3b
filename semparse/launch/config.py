"""From Hydra's configs to typed settings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from semparse.errors import SettingsError
from semparse.experiment.provenance import PACKAGE, digest
from semparse.experiment.settings import (
    INCIDENTAL,
    DemoData,
    FileData,
    PublicData,
    RunSettings,
    TrackerSettings,
    WandbSettings,
)
from semparse.parser.registry import LEARNERS, MODELS

# A wheel carries `conf` inside the package; a checkout has it beside.
CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parent / "conf"
_SCHEMAS: dict[str, Mapping[str, Any]] = {
    "data": {"demo": DemoData, "public": PublicData, "files": FileData},
    "learner": LEARNERS,
    "model": {name: model.settings for name, model in MODELS.items()},
    "tracker": {"none": TrackerSettings, "wandb": WandbSettings},
}


def _register() -> None:
    """With a dataclass behind each group, Hydra refuses a mistyped key or value."""
    store = ConfigStore.instance()
    store.store("schema", RunSettings)
    for group, schemas in _SCHEMAS.items():
        for name, schema in schemas.items():
            store.store(f"{name}_schema", schema(), group=group)
    for name, model in MODELS.items():
        for learner, changes in model.learners.items():
            store.store(f"{name}_{learner}", dict(changes), group="tuned", package="learner")
        learner, changes = next(iter(model.learners.items()))
        store.store(f"{name}_default", LEARNERS[learner](**changes), group="tuned", package="learner")
    OmegaConf.register_new_resolver("semparse.digest", digest, replace=True)


_register()


def compose_settings(overrides: Sequence[str]) -> RunSettings:
    """Return the settings that `python -m semparse.run` would get from these arguments."""
    with initialize_config_dir(str(CONF), version_base="1.3"):
        return settings_of(compose("config", list(overrides)))


def settings_of(config: DictConfig) -> RunSettings:
    own = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
    if missing := OmegaConf.missing_keys(own):
        raise SettingsError(f"these settings need a value: {', '.join(sorted(missing))}")
    # `+key=1` slips past Hydra's own check, so the values are merged into the schemas once more.
    kinds = {str(key): OmegaConf.get_type(own[key]) for key in own if OmegaConf.is_dict(own[key])}
    return _typed(own, {key: kind for key, kind in kinds.items() if kind is not dict})


def resumed_settings(
    config: DictConfig, overrides: Iterable[str], recorded: Mapping[str, Any]
) -> RunSettings:
    """Return a run's recorded settings, unless the command spells out settings of its own."""
    named = {override.lstrip("+~").partition("=")[0].partition(".")[0] for override in overrides}
    if not named <= {*INCIDENTAL, "device"}:
        return settings_of(config)
    given = settings_of(config).to_json()
    fields = {**recorded, **{key: given[key] for key in named}}
    kinds = {group: known.get(fields[group]["name"], PublicData)() for group, known in _SCHEMAS.items()}
    return _typed(OmegaConf.create(fields), kinds)


def _typed(config: DictConfig, kinds: Mapping[str, Any]) -> RunSettings:
    try:
        schema = OmegaConf.merge(
            RunSettings, {key: OmegaConf.structured(kind) for key, kind in kinds.items()}
        )
        settings = OmegaConf.to_object(OmegaConf.merge(schema, OmegaConf.to_container(config, resolve=True)))
    except OmegaConfBaseException as error:
        raise SettingsError(f"cannot set {error.full_key}: {str(error).splitlines()[0]}") from None
    assert isinstance(settings, RunSettings)
    return settings
