import os
import shutil
import signal
import subprocess
import time

import pytest

from semparse.experiment.comparison import compare
from tests.experiment.toy import command, cross_validated, held_out, launch, predictions, read, run_here

LAUNCHERS = {
    "joblib": ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"],
    "submitit": ["hydra/launcher=submitit_local"],
    "ray": ["hydra/launcher=ray_local", "hydra.launcher.ray.init.num_cpus=2"],
}


def without_network():
    """Ray looks up cloud metadata addresses as it starts, so it gets a network with nothing in it."""
    prefix = [
        "unshare",
        "-n" if os.geteuid() == 0 else "-rn",
        "sh",
        "-c",
        'ip link set lo up && exec "$@"',
        "sh",
    ]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("needs `unshare -n` and `ip`, to keep Ray off the network")
    return [*prefix, "env", "RAY_USAGE_STATS_ENABLED=0"]


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_folds_as_parallel_jobs_pool_to_the_same_result(tmp_path, launcher):
    pytest.importorskip(f"hydra_plugins.hydra_{launcher}_launcher")
    prefix = without_network() if launcher == "ray" else ()
    overrides = cross_validated(tmp_path)
    whole = run_here(tmp_path / "whole", *overrides)
    sweep = ["-m", *overrides, "data.fold=range(0,2)", "hydra.sweep.dir=sweep", *LAUNCHERS[launcher]]
    printed = launch(tmp_path, *sweep, prefix=prefix).stdout

    assert predictions(tmp_path / "sweep/0") + predictions(tmp_path / "sweep/1") == predictions(
        tmp_path / "whole"
    )
    (system,) = compare([tmp_path / "sweep"])["systems"]
    assert (system["examples"], system["exact"]["f1"]) == (whole["examples"], whole["exact"]["f1"])
    assert [str(whole["examples"]), f"{whole['exact']['f1']:.1f}"] in [
        line.split()[-2:] for line in printed.splitlines()
    ]


def finish_times(sweep):
    return {path: path.stat().st_mtime_ns for path in sweep.glob("*/metrics.json")}


def kill_halfway(folder, arguments, finished):
    """Kill a sweep while it trains, once so many jobs have finished. Return when each did."""
    sweep, deadline = folder / "sweep", time.monotonic() + 200
    with subprocess.Popen(command(*arguments), cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            while time.monotonic() < deadline and process.poll() is None:
                if len(finish_times(sweep)) >= finished and list(sweep.glob("*/*/checkpoints")):
                    break
                time.sleep(0.005)
        finally:
            process.kill()
    assert process.returncode == -signal.SIGKILL
    return finish_times(sweep)


def test_a_killed_grid_resumes_and_a_failed_job_spares_the_rest(tmp_path):
    arguments = ["-m", *cross_validated(tmp_path), "learner.k=1,0,2,3,4", "hydra.sweep.dir=sweep"]
    before = kill_halfway(tmp_path, arguments, finished=1)
    done = launch(tmp_path, *arguments, succeeds=False)
    after = finish_times(tmp_path / "sweep")
    assert 1 <= len(before) < len(after) == 4 and before.items() <= after.items()
    assert "learner.k is 0" in done.stderr and "Traceback" not in done.stderr


def trials(folder):
    import optuna

    storage = f"sqlite:///{folder}/study.db"
    (summary,) = optuna.get_all_study_summaries(storage)
    return optuna.load_study(summary.study_name, storage).trials


def test_a_killed_search_resumes_without_repeating_a_trial(tmp_path):
    pytest.importorskip("optuna")
    arguments = [
        *cross_validated(tmp_path),
        "+search=hybrid",
        "hydra.sweeper.n_trials=5",
        "hydra.sweep.dir=sweep",
    ]
    before = kill_halfway(tmp_path, ["-m", *arguments], finished=2)
    launch(tmp_path, "-m", *arguments)
    after = finish_times(tmp_path / "sweep")
    assert 2 <= len(before) < len(after) == 5 and before.items() <= after.items()
    assert len(list(tmp_path.glob("sweep/trial-*"))) == 5  # the interrupted trial went on in its own folder

    complete = [trial for trial in trials(tmp_path / "sweep") if trial.state.name == "COMPLETE"]
    scores = {read(path.with_name("run.json"))["config"]["learner"]["max_step"]: read(path) for path in after}
    assert len(complete) == 5
    assert {trial.params["learner.max_step"]: trial.value for trial in complete} == {
        step: metrics["exact"]["f1"] for step, metrics in scores.items()
    }


def test_a_failed_trial_does_not_end_a_study(tmp_path):
    pytest.importorskip("optuna")
    search = ["+search=custom", "learner.k=0,1", "hydra/sweeper/sampler=random", "hydra.sweeper.n_trials=8"]
    launch(tmp_path, "-m", *cross_validated(tmp_path), *search, "hydra.sweep.dir=sweep")
    found = trials(tmp_path / "sweep")
    assert len(found) == 8
    assert {(trial.params["learner.k"], trial.state.name) for trial in found} == {
        (0, "FAIL"),
        (1, "COMPLETE"),
    }


def test_optuna_is_refused_a_test_score(tmp_path):
    pytest.importorskip("optuna")
    refused = launch(
        tmp_path, "-m", *held_out(tmp_path), "hydra/sweeper=optuna", "learner.k=1,2", succeeds=False
    )
    assert "test score" in refused.stderr and not (tmp_path / "multirun").exists()
