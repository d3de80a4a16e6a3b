import re
from pathlib import Path

import pytest
import yaml
from hydra import compose, initialize_config_dir
from hydra.errors import HydraException

from semparse.errors import SettingsError
from semparse.launch.config import CONF, compose_settings, resumed_settings
from semparse.meaning.language import Language
from semparse.parser.registry import MODELS
from semparse.parser.settings import choose_settings
from tests.experiment.toy import launch

EXPERIMENTS = sorted(path.stem for path in (CONF / "exp").glob("*.yaml"))
SWEEP_FILES = sorted((Path(__file__).parents[2] / "experiments").glob("wandb_*.yaml"))
SEARCHED = {
    "hybrid": [],
    "hybrid_likelihood": ["learner=likelihood"],
    "ubl": ["model=ubl"],
    "fubl": ["model=fubl"],
}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_experiment_composes_and_can_be_read_back_from_its_record(name):
    settings = compose_settings([f"+exp={name}"])
    settings.check()
    with initialize_config_dir(str(CONF), version_base="1.3"):
        assert resumed_settings(compose("config"), [], settings.to_json()) == settings


@pytest.mark.parametrize(
    "name", sorted({path.stem for path in (CONF / "search").glob("*.yaml")} - {"custom"})
)
def test_both_ends_of_every_search_space_are_valid(name):
    pytest.importorskip("optuna")
    with initialize_config_dir(str(CONF), version_base="1.3"):
        space = compose("config", [f"+search={name}"], return_hydra_config=True).hydra.sweeper.params
    for end in (0, -1):
        values = [
            f"{key}={re.findall(r'[0-9.]+(?:e-[0-9])?|true|false', sweep)[end]}"
            for key, sweep in space.items()
        ]
        compose_settings([*SEARCHED[name], f"+search={name}", "data.split=tune", *values]).check()


@pytest.mark.parametrize("model", MODELS)
def test_a_model_gets_the_same_learner_as_from_python(model):
    assert (
        compose_settings([f"model={model}"]).learner == choose_settings(Language(), {"model": model}).learner
    )


@pytest.mark.parametrize("path", SWEEP_FILES, ids=lambda path: path.name)
def test_wandb_sweep_files_tune_real_settings(path):
    sweep = yaml.safe_load(path.read_text())
    fixed = [word for word in sweep["command"] if "=" in word]
    drawn = [
        f"{key}={space['values'][0] if 'values' in space else space['min']}"
        for key, space in sweep["parameters"].items()
    ]
    settings = compose_settings(fixed + drawn)
    settings.check()
    assert settings.tuning and sweep["metric"] == {"name": "objective", "goal": "maximize"}


@pytest.mark.parametrize(
    "override",
    [
        "learner.epocs=3",
        "+learner.epocs=3",
        "+sede=1",
        "+tracker.mode=offline",
        "learner.epochs=many",
        "learner.epochs=0",
        "objective=exact.f2",
        "learner=mirra",
        "data.name=atis",
        "tracker.name=wandb",
    ],
)
def test_a_mistyped_key_or_value_is_refused_by_name(override):
    with pytest.raises(
        (HydraException, SettingsError), match=re.split("[.+]", override.partition("=")[0])[-1]
    ):
        compose_settings([override]).check()


def test_a_refusal_prints_no_traceback_and_leaves_no_run(tmp_path):
    refused = launch(tmp_path, "+learner.epocs=3", "hydra.run.dir=run", succeeds=False)
    assert "learner.epocs" in refused.stderr and "Traceback" not in refused.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "data",
    [
        "data=demo",
        "data=geo880",
        "data=geo880 data.split=cv10",
        "data=geo250",
        "data=files data.train=a data.test=b",
    ],
)
def test_tuning_on_a_test_split_is_refused(data):
    with pytest.raises(SettingsError, match="test score"):
        compose_settings([*data.split(), "tuning=true"]).check()
