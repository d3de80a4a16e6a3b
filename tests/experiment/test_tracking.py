import json
import struct

import pytest
import wandb
from wandb.proto.wandb_internal_pb2 import Record

from tests.experiment.toy import TEST, held_out, launch, read, run_here

BLOCK, HEADER = 32768, struct.Struct("<IHB")


@pytest.fixture(autouse=True)
def private_wandb(tmp_path, monkeypatch):
    monkeypatch.delenv("WANDB_MODE", raising=False)
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    for name in ("DATA", "CACHE", "CONFIG"):
        monkeypatch.setenv(f"WANDB_{name}_DIR", str(tmp_path / "wandb-home"))


def records(path):
    """Read W&B's transaction log: protobuf records in LevelDB's log format, after a 7-byte header."""
    data, offset, payload = path.read_bytes(), 7, b""
    while offset + HEADER.size <= len(data):
        if (left := -offset % BLOCK) and left < HEADER.size:
            offset += left
            continue
        _, size, part = HEADER.unpack_from(data, offset)
        offset += HEADER.size + size
        payload += data[offset - size : offset]
        if part in (1, 4):  # a whole record, or the last part of one
            yield Record.FromString(payload)
            payload = b""


def values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def test_each_job_of_a_sweep_is_one_offline_run(tmp_path):
    overrides = [override.replace("data.test", "data.dev") for override in held_out(tmp_path)]
    launch(
        tmp_path, "-m", *overrides, "tracker=wandb", "tuning=true", "seed=1,2", "hydra.sweep.dir=day/sweep"
    )
    identities = set()
    for seed, job in enumerate(sorted(tmp_path.glob("day/sweep/[01]")), 1):
        (log,) = job.glob("wandb/offline-run-*/*.wandb")
        written = {}
        for record in records(log):
            kind = record.WhichOneof("record_type")
            written.setdefault(kind, []).append(getattr(record, kind))

        run = written["run"][0]
        identities.add(run.run_id)
        config = values(run.config.update)
        assert (run.run_group, run.project) == ("day/sweep", "semparse")
        assert (config["seed"], config["learner"]["epochs"]) == (seed, 2)
        assert config["provenance"]["data_sha256"] == read(job / "run.json")["data_sha256"]

        history = [values(step.item) for step in written["history"]]
        losses = [(step["epoch"], step["train/loss"]) for step in history if "train/loss" in step]
        assert losses == [(epoch["number"], epoch["loss"]) for epoch in read(job / "result.json")["history"]]
        (final,) = [step for step in history if "exact/f1" in step]
        assert final["exact/f1"] == final["objective"] == read(job / "metrics.json")["exact"]["f1"]

        table = read(next(log.parent.rglob("predictions*.table.json")))
        assert [row[table["columns"].index("sentence")] for row in table["data"]] == [
            words for words, _ in TEST
        ]
        (model,) = [artifact for artifact in written["artifact"] if artifact.type == "model"]
        saved = {f"model/{path.name}" for path in (job / "model").iterdir()}
        assert {entry.path for entry in model.manifest.contents} == saved
        assert written["exit"][0].exit_code == 0
    assert len(identities) == 2


class Broken:
    def __getattr__(self, name):
        raise OSError("the disk is full")


@pytest.mark.parametrize("stage", ["start", "log"])
def test_a_failing_tracker_costs_no_results(tmp_path, monkeypatch, capsys, stage):
    monkeypatch.setattr(wandb, "init", lambda **_: Broken().run if stage == "start" else Broken())
    metrics = run_here(tmp_path / "run", *held_out(tmp_path), "tracker=wandb")
    assert metrics == read(tmp_path / "run" / "metrics.json")
    assert f"could not {stage}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("variable", "overrides", "mode"),
    [("", [], "offline"), ("disabled", [], "disabled"), ("disabled", ["tracker.mode=offline"], "offline")],
)
def test_the_mode_is_offline_unless_chosen(tmp_path, monkeypatch, variable, overrides, mode):
    calls = []
    monkeypatch.setenv("WANDB_MODE", variable)
    monkeypatch.setattr(wandb, "init", lambda **arguments: calls.append(arguments))
    run_here(tmp_path / "run", *held_out(tmp_path), "tracker=wandb", *overrides)
    assert [call["mode"] for call in calls] == [mode]
