import json
from pathlib import Path

import pytest

import semparse
from tests.contract.test_forests import ENTITIES, TRAIN

FUNCTIONS = {"size": len, "moons": str.upper}


@pytest.fixture(scope="module")
def parser():
    return semparse.train(TRAIN, ENTITIES, executor=FUNCTIONS, settings={"learner.epochs": 3})


@pytest.fixture
def folder(parser, tmp_path):
    parser.save(tmp_path / "model")
    return tmp_path / "model"


def test_an_own_executor_is_not_saved_and_its_absence_is_explained(parser, folder):
    assert parser.answer("size of saturn") == 6
    with pytest.raises(semparse.ModelError, match="executor of your own"):
        semparse.load(folder).answer("size of saturn")
    assert semparse.load(folder, executor=FUNCTIONS).answer("moons of io") == "IO"
    assert json.loads((folder / "model.json").read_text())["content"]["executor"] == "own"


@pytest.mark.parametrize("pattern", ["model.json", "*.safetensors"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: data[:-40] + data[-40:].replace(b"n", b"m") + b" ",
    ],
)
def test_damage_is_reported(folder, pattern, damage):
    (path,) = folder.glob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(semparse.ModelError, match="damaged"):
        semparse.load(folder)


def test_a_newer_format_and_a_wrong_folder_are_reported(folder):
    manifest = folder / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"semparse_format": 99}))
    with pytest.raises(semparse.ModelError, match=r"format 99.*upgrade"):
        semparse.load(folder)
    with pytest.raises(semparse.ModelError, match="not a semparse model"):
        semparse.load(folder.parent)


@pytest.mark.parametrize("failing", [".safetensors", ".json"])
def test_a_failed_save_leaves_the_old_model_whole(folder, monkeypatch, failing):
    other, replace = semparse.train(TRAIN[:4], settings={"learner.epochs": 1}), Path.replace
    before = semparse.load(folder).parse("size of io").score

    def full_disk(draft, target):
        if target.suffix == failing:
            raise OSError(28, "No space left on device")
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full_disk)
        with pytest.raises(semparse.ModelError, match="No space left"):
            other.save(folder)
    assert semparse.load(folder).parse("size of io").score == before

    (folder / "notes.txt").write_text("mine")
    other.save(folder)
    assert semparse.load(folder).parse("size of io").score != before
    assert sorted(path.suffix for path in folder.iterdir()) == [".json", ".safetensors", ".txt"]


def test_a_users_own_weights_are_never_deleted(parser, folder, tmp_path):
    (tmp_path / "other").mkdir()
    beside, alone = (place / "weights-best.safetensors" for place in (folder, tmp_path / "other"))
    beside.write_text("mine")
    alone.write_text("mine")
    parser.save(folder)
    with pytest.raises(semparse.ModelError, match="holds other files"):
        parser.save(alone.parent)
    assert beside.read_text() == alone.read_text() == "mine"


def test_what_a_killed_save_left_is_cleared(parser, tmp_path):
    (tmp_path / ".semparse-draft-0").write_text("half")
    parser.save(tmp_path)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".json", ".safetensors"]
