import hashlib
import re

import pytest
import torch
from threadpoolctl import threadpool_info

import semparse
from semparse.errors import DataError, SettingsError
from semparse.experiment import fold as folds
from semparse.experiment.tracking import Tracker
from tests.experiment.toy import (
    TEST,
    TRAIN,
    cross_validated,
    held_out,
    launch,
    predictions,
    read,
    run_here,
    write_examples,
)


@pytest.fixture
def epochs(monkeypatch):
    """Every (fold, epoch) that gets trained."""
    seen = []
    monkeypatch.setattr(Tracker, "log_epoch", lambda self, fold, epoch: seen.append((fold, epoch.number)))
    return seen


def interrupt(monkeypatch, folder, overrides, at):
    def stop(self, fold, epoch):
        if (fold, epoch.number) == at:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Tracker, "log_epoch", stop)
        run_here(folder, *overrides)


def test_a_run_writes_its_results_and_their_provenance(tmp_path):
    folder = tmp_path / "run"
    metrics = run_here(folder, *held_out(tmp_path), "seed=7")
    assert metrics == read(folder / "metrics.json")
    assert metrics["exact"] == {"precision": 50.0, "recall": 42.857, "f1": 46.154}
    low, high = metrics["intervals"]["exact"]["f1"]
    assert low < 46 < high
    lines = predictions(folder)
    assert [(line["sentence"], line["gold"]) for line in lines] == TEST
    kinds = [None, None, None, "wrong value", "missing function", "wrong function", "refused"]
    assert [line["error_kind"] for line in lines] == kinds
    assert semparse.load(folder / "model").parse(TEST[0][0]).meaning == lines[0]["meaning"]

    record = read(folder / "run.json")
    assert (record["seed"], record["config"]["learner"]["epochs"]) == (7, 2)
    assert record["versions"]["torch"] == torch.__version__
    assert record["commit"] is None or re.fullmatch("[0-9a-f]{40}", record["commit"])
    files = [tmp_path / "train.json", tmp_path / "test.json"]
    assert record["data_sha256"] == {
        str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in files
    }


def test_a_job_keeps_to_one_thread(tmp_path, monkeypatch):
    threads, evaluate = [], folds.evaluate

    def watched(*arguments):
        threads.append(torch.get_num_threads())
        threads.extend(pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"])
        return evaluate(*arguments)

    monkeypatch.setattr(folds, "evaluate", watched)
    run_here(tmp_path / "run", *held_out(tmp_path))
    assert set(threads) == {1}


@pytest.mark.parametrize("target", ["stopped", "elsewhere"])
def test_resuming_trains_only_what_is_left(tmp_path, monkeypatch, epochs, target):
    overrides = cross_validated(tmp_path, folds=3)
    run_here(tmp_path / "whole", *overrides)
    interrupt(monkeypatch, tmp_path / "stopped", overrides, at=(1, 1))
    epochs.clear()
    run_here(tmp_path / target, *overrides, f"resume='{tmp_path / 'stopped'}'")
    assert epochs == [(1, 2), (2, 1), (2, 2)]
    assert predictions(tmp_path / target) == predictions(tmp_path / "whole")
    assert semparse.load(tmp_path / target / "fold-0" / "model").parse("hotels in lima")
    assert not list((tmp_path / target).rglob("checkpoints"))


def test_resume_alone_reads_the_recorded_config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    overrides = [*cross_validated(tmp_path), "data.train=train.json", "learner=likelihood", "seed=3"]
    run_here(tmp_path / "whole", *overrides)
    interrupt(monkeypatch, tmp_path / "stopped", overrides, at=(1, 1))
    (tmp_path / "away").mkdir()
    launch(tmp_path / "away", "resume=../stopped")
    assert predictions(tmp_path / "stopped") == predictions(tmp_path / "whole")
    refused = launch(tmp_path, "resume=away", succeeds=False)
    assert "away is not a run's folder" in refused.stderr and "Traceback" not in refused.stderr


def test_resuming_with_other_settings_or_data_is_refused(tmp_path):
    overrides = [*held_out(tmp_path), f"resume='{tmp_path / 'run'}'"]
    run_here(tmp_path / "run", *overrides[:-1])
    with pytest.raises(SettingsError, match=r"learner\.k"):
        run_here(tmp_path / "run", *overrides, "learner.k=2")
    write_examples(tmp_path / "train.json", TRAIN[1:])
    with pytest.raises(SettingsError, match="contents of the data"):
        run_here(tmp_path / "run", *overrides)
    assert (tmp_path / "run" / "metrics.json").exists()


@pytest.mark.parametrize(
    "name", ["metrics.json", "report.html", "run.json", "checkpoints/mine", "model/mine"]
)
def test_a_run_never_overwrites_a_users_file(tmp_path, epochs, name):
    mine = tmp_path / name
    mine.parent.mkdir(exist_ok=True)
    mine.write_text("mine")
    with pytest.raises(SettingsError, match="would overwrite"):
        run_here(tmp_path, *held_out(tmp_path))
    assert (mine.read_text(), epochs) == ("mine", [])


def test_a_run_replaces_an_earlier_run_and_nothing_else(tmp_path):
    run_here(tmp_path, *cross_validated(tmp_path))
    (tmp_path / "fold-0" / "notes.txt").write_text("mine")
    assert run_here(tmp_path, *held_out(tmp_path))["examples"] == len(TEST)
    assert [path.name for path in tmp_path.glob("fold-*/*")] == ["notes.txt"]
    assert (tmp_path / "train.json").exists()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("data.train=malformed.json", "malformed.json, line 1"),
        ("data.test=malformed.json", "malformed.json, line 1"),
        ("data.executor=geo", "data.executor"),
        ("data.unordered=[hotles]", "hotles"),
    ],
)
def test_a_mistake_in_the_data_leaves_the_earlier_run_whole(tmp_path, monkeypatch, mistake, message):
    monkeypatch.chdir(tmp_path)
    write_examples(tmp_path / "malformed.json", [("hotels in oslo", "hotels(town('oslo')")])
    metrics = run_here(tmp_path / "run", *held_out(tmp_path))
    with pytest.raises(semparse.SemparseError, match=message):
        run_here(tmp_path / "run", *held_out(tmp_path), mistake)
    assert read(tmp_path / "run" / "metrics.json") == metrics


def test_a_damaged_result_is_named(tmp_path):
    run_here(tmp_path, *held_out(tmp_path))
    (tmp_path / "metrics.json").unlink()
    (tmp_path / "result.json").write_text("{")
    with pytest.raises(DataError, match=r"result\.json is damaged"):
        run_here(tmp_path, *held_out(tmp_path), f"resume='{tmp_path}'")


@pytest.mark.parametrize(
    "override", ["data.fold=2", "objective=answer.f1", "objective=partial.f1", "data.dev=x"]
)
def test_what_the_data_cannot_give_is_refused_before_training(tmp_path, epochs, override):
    with pytest.raises(SettingsError, match=override.partition("=")[0]):
        run_here(tmp_path / "run", *held_out(tmp_path), override)
    assert not epochs


def test_public_folds_keep_their_numbers(public_data):
    from semparse.experiment.corpus import chosen_folds, load_corpus
    from semparse.experiment.settings import PublicData

    whole = load_corpus(PublicData(split="cv10")).splits
    for data, numbers in [
        (PublicData(split="cv10", folds=[2, 5]), [2, 5]),
        (PublicData(split="cv10", fold=7), [7]),
    ]:
        assert chosen_folds(data, load_corpus(data)) == {number: whole[number] for number in numbers}
