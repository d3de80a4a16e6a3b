"""Experiments through Hydra: `python -m semparse.run +exp=geo880_lvp`."""

import sys
from pathlib import Path

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from semparse.errors import SemparseError, SettingsError
from semparse.experiment.settings import DemoData, FileData, PublicData, RunSettings
from semparse.parser.registry import LEARNERS, MODELS

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries `conf` inside the package; a checkout has it beside.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def _register_schemas() -> None:
    """With a dataclass behind each group, Hydra refuses a mistyped key or value."""
    store = ConfigStore.instance()
    store.store("schema", RunSettings)
    for name, schema in {"demo": DemoData, "public": PublicData, "files": FileData}.items():
        store.store(f"{name}_schema", schema, group="data")
    for name, learner in LEARNERS.items():
        store.store(f"{name}_schema", learner, group="learner")
    for name, model in MODELS.items():
        store.store(f"{name}_schema", model.settings(), group="model")
        for learner_name, changes in model.learners.items():
            store.store(f"{name}_{learner_name}", dict(changes), group="tuned", package="learner")


_register_schemas()


def settings_of(config: DictConfig) -> RunSettings:
    if missing := OmegaConf.missing_keys(config):
        raise SettingsError(f"these settings need a value: {', '.join(sorted(missing))}")
    try:
        # `+key=1` slips past Hydra's own check, so merge the values into the schemas once more.
        groups = {key: OmegaConf.get_type(config[key]) for key in config if OmegaConf.is_dict(config[key])}
        schema = OmegaConf.merge(
            RunSettings, {k: OmegaConf.structured(v) for k, v in groups.items() if v is not dict}
        )
        settings = OmegaConf.to_object(OmegaConf.merge(schema, OmegaConf.to_container(config, resolve=True)))
    except OmegaConfBaseException as error:
        raise SettingsError(f"cannot set {error.full_key}: {str(error).splitlines()[0]}") from None
    assert isinstance(settings, RunSettings)
    return settings


@hydra.main(config_path=str(CONF), config_name="config", version_base="1.3")
def main(config: DictConfig) -> None:
    folder = Path(HydraConfig.get().runtime.output_dir)
    try:
        settings = settings_of(config)
        from semparse.experiment.run import run
        from semparse.experiment.tables import print_metrics

        print_metrics(run(settings, folder))
    except SemparseError as error:
        sys.exit(f"error: {error}")
    print(f"Results are in {folder}")


if __name__ == "__main__":
    main()
