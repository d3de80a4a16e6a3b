"""Before and after a sweep: an Optuna study is made ready to continue, and the results are pooled."""

import sys
from pathlib import Path
from typing import Any

from hydra.experimental.callback import Callback
from omegaconf import DictConfig, read_write

from semparse.errors import SemparseError
from semparse.experiment.provenance import digest
from semparse.experiment.settings import decisive
from semparse.launch.config import settings_of

_BEST_SHOWN = 5


def is_search(hydra: Any) -> bool:
    return "optuna" in hydra.sweeper._target_


class SweepHooks(Callback):
    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        if not is_search(config.hydra):
            return
        # Hydra would turn any exception here into a warning, and go on to fail every trial.
        try:
            settings = settings_of(config)
            settings.tuning = True
            settings.check()
        except SemparseError as error:
            sys.exit(f"error: {error}")
        Path(config.hydra.sweep.dir).mkdir(parents=True, exist_ok=True)
        with read_write(config.hydra):
            sweeper = config.hydra.sweeper
            sweeper.direction = "maximize"
            if sweeper.storage:
                # Trials are only comparable with the same fixed settings, objective and space.
                swept = sorted(each for each in config.hydra.overrides.task if "(" in each or "," in each)
                identity = [decisive(settings.to_json()), settings.objective, str(sweeper.params), swept]
                sweeper.study_name = sweeper.study_name or f"semparse-{digest(identity)}"
                _continue_study(sweeper)

    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        from semparse.experiment.comparison import compare
        from semparse.experiment.comparison_table import print_comparison

        searched = config.objective.partition(".")[0] if is_search(config.hydra) else None
        comparison = compare([Path(config.hydra.sweep.dir)], searched, ranked=bool(searched))
        if searched and len(comparison["systems"]) > _BEST_SHOWN:
            print(
                f"The best {_BEST_SHOWN} of {len(comparison['systems'])}. `semparse compare` lists them all."
            )
            del comparison["systems"][_BEST_SHOWN:]
        print_comparison(comparison, most_shown=0)
        print(f"Results are in {config.hydra.sweep.dir}")


def _continue_study(sweeper: DictConfig) -> None:
    """On its own, the sweeper would run `n_trials` more, and draw its first random trials again."""
    import optuna
    from optuna.trial import TrialState

    study = optuna.create_study(
        storage=sweeper.storage, study_name=sweeper.study_name, direction="maximize", load_if_exists=True
    )
    for trial in study.get_trials(states=(TrialState.RUNNING,)):
        # Its process is gone. Asked for again, it finds its folder and continues from the last epoch.
        study.set_user_attr(f"interrupted {trial.number}", True)
        study.tell(trial.number, state=TrialState.FAIL)
        study.enqueue_trial(trial.system_attrs.get("fixed_params") or trial.params)
    trials, marks = study.get_trials(), study.user_attrs
    done = sum(trial.state.is_finished() and f"interrupted {trial.number}" not in marks for trial in trials)
    if trials:
        print(f"Continuing {study.study_name}: {done} of {sweeper.n_trials} trials are done.")
    sweeper.n_trials = max(0, sweeper.n_trials - done)
    if sweeper.sampler.get("seed") is not None:
        sweeper.sampler.seed += len(trials)
