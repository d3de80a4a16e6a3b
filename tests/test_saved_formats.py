"""What earlier versions saved must keep opening. Add a folder for each new format, and never rewrite one."""

import json
from pathlib import Path

import pytest

import semparse
from semparse.experiment.comparison import compare
from semparse.parser.saving.storage import FORMAT

RUNS = [Path(__file__).parent / "saved" / f"format-{number}" for number in range(1, FORMAT + 1)]
"""Each is of a hybrid tree with UBL and FUBL voters, on a model-written toy corpus."""


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run.name)
def test_a_saved_model_parses_as_it_did(run):
    parser = semparse.load(run / "model")
    saved = [json.loads(line) for line in (run / "predictions.jsonl").read_text().splitlines()]
    parses = parser.parse_many(line["sentence"] for line in saved)
    assert [parse.meaning for parse in parses] == [line["meaning"] for line in saved]
    assert [parse.confidence for parse in parses] == pytest.approx(
        [line["confidence"] for line in saved], abs=1e-3
    )
    for voter in parser.reranker.voters:
        (best,) = voter.model.forest([parses[0].sentence]).best(1)
        assert best[0].meaning == parses[0].tree


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run.name)
def test_a_saved_run_can_be_compared(run):
    (system,) = compare([run], None)["systems"]
    assert system["exact"]["f1"] == json.loads((run / "metrics.json").read_text())["exact"]["f1"]
