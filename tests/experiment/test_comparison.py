import json
import shutil
from statistics import fmean, stdev

import pytest
from typer.testing import CliRunner

from semparse.cli import app
from semparse.errors import DataError, SettingsError
from semparse.experiment.comparison import compare
from tests.experiment.toy import cross_validated, held_out, predictions, read, run_here

UNTAUGHT = ["model.features=[root]", "model.alignment_weight=0"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    for seed in (1, 2):
        run_here(root / f"weak/{seed}", *cross_validated(root), *UNTAUGHT, f"seed={seed}")
        run_here(root / f"strong/{seed}", *cross_validated(root), f"seed={seed}")
    return root


def test_seeds_give_a_mean_and_a_spread(runs):
    (system,) = compare([runs / "weak"])["systems"]
    scores = [read(runs / f"weak/{seed}/metrics.json")["exact"]["f1"] for seed in (1, 2)]
    assert system["seeds"] == [1, 2]
    assert (system["exact"]["f1"], system["exact"]["f1_sd"]) == (fmean(scores), stdev(scores))


def test_sentences_won_and_lost(runs):
    weak, strong = compare([runs / "weak/1", runs / "strong/1"])["systems"]
    assert list(weak["settings"]) == ["model.features", "model.alignment_weight"]
    before, after = (
        {line["sentence"] for line in predictions(runs / name) if line["correct"]["exact"]}
        for name in ("weak/1", "strong/1")
    )
    test = strong["against_first"]
    assert {case["sentence"] for case in test["won"]} == after - before
    assert {case["sentence"] for case in test["lost"]} == before - after
    assert test["p_value"] < 0.05


def test_a_search_ranks_the_best_first(runs):
    best, _ = compare([runs / "weak", runs / "strong"], ranked=True)["systems"]
    assert best["runs"] == [str(runs / "strong/1"), str(runs / "strong/2")]


def test_a_rerun_is_set_beside_the_original(runs, tmp_path):
    shutil.copytree(runs / "strong/1", tmp_path / "again")
    _, again = compare([runs / "strong/1", tmp_path / "again"])["systems"]
    assert (again["settings"], again["against_first"]) == ({}, {"p_value": 1.0, "won": [], "lost": []})


def test_other_examples_are_not_paired_and_unfinished_runs_are_named(runs, tmp_path):
    run_here(tmp_path / "other", *held_out(tmp_path))
    shutil.copytree(runs / "strong/2", tmp_path / "killed", ignore=shutil.ignore_patterns("metrics.json"))
    result = compare([runs / "strong/1", tmp_path])
    assert [system["against_first"] for system in result["systems"]] == [None, None]
    assert result["unfinished"] == [str(tmp_path / "killed")]


def test_bad_arguments(runs, tmp_path):
    with pytest.raises(DataError, match="not the folder of a run"):
        compare([runs, tmp_path / "missing"])
    with pytest.raises(SettingsError, match="must be one of: exact"):
        compare([runs], "answer")


def test_the_command(runs):
    arguments = ["compare", str(runs / "weak"), str(runs / "strong")]
    printed = CliRunner().invoke(app, arguments, env={"COLUMNS": "200"}).stdout
    assert "model.alignment_weight=0" in printed and "±" in printed and "System 2 won" in printed
    assert json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout) == compare(
        [runs / "weak", runs / "strong"]
    )
