import json
import os
import subprocess
import sys

import pytest

import semparse
from semparse.cli import main
from tests.contract.test_forests import ENTITIES, TRAIN

COMMAND = [sys.executable, "-m", "semparse"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli") / "model"
    semparse.train(TRAIN, ENTITIES).save(folder)
    return folder


@pytest.fixture
def run(monkeypatch, capsys):
    """Call the command line in this process. Return its exit message or status, and its output."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["semparse", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr().out

    return call


@pytest.fixture
def examples(tmp_path):
    path = tmp_path / "examples.tsv"
    path.write_text("".join(f"{sentence}\t{meaning}\n" for sentence, meaning in TRAIN))
    return path


def test_help_does_not_import_torch():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "train" in done.stdout
    assert "torch" not in done.stderr
    assert "numpy" not in done.stderr


def test_each_line_gets_a_row_whatever_it_holds(model):
    lines = [b"\xef\xbb\xbfMoons of Mars?\r", b"", b"word " * 101, b"x" * 300_000, b"caf\xe9", b"size of io"]
    done = subprocess.run(
        [*COMMAND, "parse", model, "--json", "--k", "2"],
        input=b"\n".join(lines),
        capture_output=True,
        check=True,
    )
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert [row["meaning"] for row in rows] == ["moons(mars)", None, None, None, None, "size(io)"]
    assert rows[0]["sentence"] == "Moons of Mars?"
    assert len({each["meaning"] for each in rows[0]["alternatives"]}) == 2
    for row, cause in zip(rows[1:], ["no words", "the limit is 100", "characters", "UTF-8"], strict=False):
        assert cause in row["error"]


def test_a_result_appears_as_its_line_arrives(model):
    with subprocess.Popen(
        [*COMMAND, "parse", model], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        for sentence, meaning in [*TRAIN[:2], ("", "")]:
            print(sentence, file=process.stdin, flush=True)
            assert process.stdout.readline() == meaning + "\n"
    assert process.returncode == 0


def test_a_line_break_in_a_meaning_adds_no_line(run, tmp_path):
    semparse.train([("sign it", "write('Yours,\nAda')"), ("stop", "stop()")]).save(tmp_path)
    assert run("parse", tmp_path, "sign it") == (0, "write('Yours, Ada')\n")


def test_a_threshold_abstains(run, model):
    status, output = run("parse", model, "order me a large pizza", "--min-confidence", "0.5", "--json")
    row = json.loads(output)
    assert (status, row["meaning"]) == (0, None)
    assert row["confidence"] < 0.5


def test_train_takes_settings_and_reports(run, examples, tmp_path):
    status, output = run(
        "train", examples, "-o", tmp_path / "out", "--cv", 2, "learner=likelihood", "learner.epochs=2"
    )
    assert status == 0
    assert "Every training example can be derived" in output
    assert "17 examples" in output
    assert json.loads(run("eval", tmp_path / "out", examples, "--json")[1])["examples"] == 17


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("learner.epocs=2", "learner.epocs"),
        ("learner.epochs=many", "learner.epochs"),
        ("learner.epochs=0", "at least 1"),
        ("model.features=[wrod]", "'wrod'"),
        ("model=lstm", "hybrid, ubl, fubl"),
        ("epochs", "key=value"),
        ("model.features.word=1", "cannot set model.features.word"),
        ("seed=???", "cannot set seed"),
        ("seed=${other}", "cannot set seed"),
        ("seed=2020-13-45", "cannot set seed"),
        ("ensemble.others=[seed=3]", "seed=3"),
        ("--unordered=mons", "mons"),
    ],
)
def test_a_bad_setting_is_named(run, examples, tmp_path, argument, message):
    assert message in run("train", examples, "-o", tmp_path / "out", argument)[0]
    assert not (tmp_path / "out").exists()


def test_a_malformed_meaning_is_reported_with_file_line_and_column(run, examples, tmp_path):
    examples.write_text(examples.read_text() + "size of io\tsize(io\n")
    assert "examples.tsv, line 18, column 8" in run("train", examples, "-o", tmp_path / "out")[0]


def test_output_never_overwrites_other_files(run, examples, tmp_path):
    before = examples.read_text()
    assert "not a semparse model" in run("train", examples, "-o", tmp_path)[0]
    assert "is a file" in run("train", examples, "-o", examples)[0]
    assert "is a file" in run("train", "unread.tsv", "-o", examples / "model")[0]
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


def test_score_counts_missing_and_malformed_predictions(run, tmp_path):
    gold = ["count(planet(all))", "diameter('mars')", "diameter('io')", "largest(planet(all))"]
    (tmp_path / "gold.txt").write_text("\n".join(gold))
    (tmp_path / "ours.txt").write_text("count( planet(all) )\n\ndiameter('io'\nheaviest(planet(all))\n")
    metrics = json.loads(
        run("score", tmp_path / "ours.txt", tmp_path / "gold.txt", "--domain", "demo", "--json")[1]
    )
    assert metrics["exact"] == pytest.approx({"precision": 33.333, "recall": 25.0, "f1": 28.571})
    assert metrics["answer"]["recall"] == 50.0
    (tmp_path / "ours.txt").write_text("count(planet(all))\n")
    assert "has 1 predictions" in run("score", tmp_path / "ours.txt", tmp_path / "gold.txt")[0]


def test_score_refuses_a_mistyped_unordered_function(run, tmp_path):
    (tmp_path / "gold.txt").write_text("both(red, blue)\n")
    (tmp_path / "ours.txt").write_text("both(blue, red)\n")
    command = ["score", tmp_path / "ours.txt", tmp_path / "gold.txt", "--json", "--unordered"]
    assert json.loads(run(*command, "both")[1])["exact"]["f1"] == 100
    assert "no gold meaning has the unordered function bot" in run(*command, "bot")[0]


def test_score_refuses_a_domain_that_cannot_read_the_meanings(public_data, tmp_path):
    def score(meaning):
        (path := tmp_path / "meanings.txt").write_text(meaning)
        command = [*COMMAND, "score", path, path, "--domain", "geoquery", "--json"]
        return subprocess.run(command, capture_output=True, text=True)

    refused = score("(lambda $0 e (state $0))")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "can execute none of the gold meanings" in refused.stderr
    sound = score("answer(next_to_2(stateid('hawaii')))")
    assert not sound.stderr
    assert set(json.loads(sound.stdout)) == {"exact", "answer", "examples", "seconds"}


def test_a_closed_pipe_ends_a_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    command = [*COMMAND, "execute", "demo", "planet(all)"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=buffered)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_output_is_utf8_like_the_input():
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [*COMMAND, "execute", "demo"]
    done = subprocess.run(command, input="both(火星, 火星)".encode(), capture_output=True, env=windows)
    assert json.loads(done.stdout) == ["火星"]


def test_execute_answers_each_line(public_data):
    queries = "answer(capital_1(stateid('texas')))\nanswer(\nanswer(count(state(all)))\n"
    done = subprocess.run(
        [*COMMAND, "execute", "geoquery"], input=queries, capture_output=True, text=True, check=True
    )
    first, second, third = map(json.loads, done.stdout.splitlines())
    assert (first, list(second), third) == ([["cityid", "austin", "tx"]], ["error"], [51])
