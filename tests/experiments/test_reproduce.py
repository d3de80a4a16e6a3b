import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from experiments.reproduction.cells import Cell, code_digest
from experiments.reproduction.records import Records
from experiments.reproduction.running import Reproduction
from tests.experiment.toy import TEST, held_out, read

EXPERIMENTS = Path(__file__).parents[2] / "experiments"
PLAN = yaml.safe_load((EXPERIMENTS / "tables.yaml").read_text())


@pytest.fixture
def toy(tmp_path, monkeypatch):
    data = " ".join(held_out(tmp_path)).replace(f"{tmp_path}/", "").replace("'", "")
    monkeypatch.chdir(tmp_path)
    table = {
        "title": "Toy",
        "about": "Exact match.",
        "metric": "exact",
        "columns": {"towns": {"run": data, "note": "Other data."}},
        "rows": {
            "dear": {"run": "learner.k=3", "published": [[1, 2, 3]]},
            "cheap": {"run": "learner.k=1", "published": [[4, 4, 4, "0:42"]]},
        },
    }
    plan = {"cost": {"learner.k=3": 9}, "tables": {"toy": table}}
    return Reproduction(plan, Records(tmp_path / "records"), tmp_path / "runs", tmp_path / "results.md")


def test_cells_are_paid_for_once_and_old_records_are_marked(toy):
    cheap, dear = toy.pending([], [], only_missing=False)
    assert "learner.k=1" in cheap.overrides and toy.pending([], ["k=3"], False) == [dear]
    assert toy.run_all([cheap], jobs=1, seconds=300)
    assert toy.pending(["toy"], [], False) == [dear]
    page = toy.page.read_text()
    assert "| dear | towns<sup>1</sup> | 1.0 / 2.0 / 3.0 | not run |" in page and "Other data." in page
    assert "| 4.0 in 0:42 | **50.0 / 42.9 / 46.2** |" in page and "older code" not in page

    (path,) = toy.records.folder.iterdir()
    assert not any(text in path.read_text() for example in TEST for text in example)
    path.write_text(json.dumps(read(path) | {"key": "stale", "commit": "abcdef1234"}))
    toy.write_page()
    assert "46.2" in toy.page.read_text() and "older code: abcdef1" in toy.page.read_text()
    assert (toy.pending([], [], False), toy.pending([], [], True)) == ([dear, cheap], [dear])


def test_the_budget_stops_cells_and_a_bad_cell_is_a_failure(toy):
    assert toy.run_all(toy.pending([], [], False), jobs=1, seconds=0.1)
    assert not toy.run_all([Cell(("+exp=nonesuch",))], jobs=1, seconds=60)
    assert not toy.records.folder.exists()


def test_the_hash_follows_only_code_that_bears_on_a_cell(tmp_path):
    def hashed(name, source):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
        return code_digest.__wrapped__(tmp_path, "ccg")

    first = hashed("hybrid/model.py", "size = 1")
    assert hashed("hybrid/model.py", '"""Why."""\nsize = (1)  # because') == first
    assert hashed("ccg/model.py", "beam = 2") == hashed("experiment/report.py", "wide = 3") == first
    assert hashed("hybrid/model.py", "size = 2") != first


def test_every_table_of_both_papers_is_there_with_the_required_atis_runs_first(tmp_path):
    papers = [f"zhou-{number}" for number in (3, 4, 5)] + [f"l0-{number}" for number in range(1, 8)]
    cells = Reproduction(PLAN, Records(tmp_path), tmp_path, tmp_path / "page").pending(papers, [], False)
    assert len({cell.name for cell in cells}) == len(cells)
    assert [cell.name for cell in cells if "atis" in cell.name][:2] == [
        f"exp=atis_{model},form=lambda,lang=en,split=standard,l0_prior=false,seed=1"
        for model in ("ubl", "fubl")
    ]


def test_the_script_runs_from_any_folder(tmp_path):
    command = [sys.executable, EXPERIMENTS / "reproduce.py", "--help"]
    assert b"zhou-3" in subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
