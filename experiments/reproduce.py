"""Run the cells of the papers' tables that are not done yet, cheapest first, and write docs/results.md."""

import argparse
import ast
import json
import math
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

import yaml
from hydra.errors import HydraException

from semparse.errors import SemparseError
from semparse.experiment.folder import RunFolder, is_run
from semparse.experiment.printing import interval
from semparse.experiment.provenance import PACKAGE, digest
from semparse.experiment.settings import decisive
from semparse.launch.config import compose_settings
from semparse.parser import atomic

HERE = Path(__file__).resolve().parent
_NO_EFFECT = """run.py cli launch parser/drawing.py parser/explanation.py parser/progress.py
experiment/charts.py experiment/comparison.py experiment/folder.py experiment/provenance.py
experiment/comparison_table.py experiment/printing.py experiment/report.py experiment/tracking.py"""
"""Code that cannot change a cell's figures."""
_INTRODUCTION = """# Results

`python experiments/reproduce.py` writes this page from the records in `experiments/results/`; see
[experiments](experiments.md#reproduce-the-papers). Figures are precision / recall / F1 in percent, given
once where all three are equal. Several seeds give the mean ± the standard deviation of F1. The interval is
the 95% bootstrap interval of F1 over test examples, for the first seed. Seconds are wall-clock time for
training and for decoding, on one thread, summed over folds. Runs shared the machine, so these times can be
double those of [speed](speed.md)."""


class Cell(NamedTuple):
    """One run. Tables that name the same overrides share it."""

    overrides: tuple[str, ...]

    @property
    def name(self) -> str:
        return ",".join(override.lstrip("+").rpartition(".")[2] for override in self.overrides)

    @property
    def arguments(self) -> list[str]:
        return [*self.overrides, "calibration_share=0", "progress=false"]


def cells_of(*parts: Mapping[str, Any]) -> list[Cell]:
    """Return a cell for each seed, from a table, a row and a column."""
    overrides = sorted(" ".join(part.get("run", "") for part in parts).split())
    return [Cell((*overrides, f"seed={seed}")) for seed in parts[-1].get("seeds", [1])]


@cache
def cell_key(cell: Cell) -> str:
    """Hash the resolved config, and the code that bears on it."""
    settings = compose_settings(cell.arguments)
    settings.check()
    other_family = "ccg" if settings.model.name == "hybrid" else "hybrid"
    return digest([decisive(settings.to_json()), code_digest(PACKAGE, other_family)])


@cache
def code_digest(package: Path, other_family: str) -> str:
    skipped = [package / name for name in (other_family, *_NO_EFFECT.split())]
    sources = [path for path in sorted(package.rglob("*.py")) if not any(map(path.is_relative_to, skipped))]
    data = [path.read_text(encoding="utf-8") for path in package.rglob("checksums.txt")]
    return digest([*map(_without_comments, sources), *data])


def _without_comments(path: Path) -> str:
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [
                line
                for line in node.body
                if not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
            ]
    return ast.unparse(tree)


@dataclass
class Reproduction:
    plan: Mapping[str, Any]
    records: Path = HERE / "results"
    runs: Path = HERE.parent / "outputs" / "reproduce"
    page: Path = HERE.parent / "docs" / "results.md"

    def record(self, cell: Cell) -> dict[str, Any] | None:
        path = self.records / f"{cell.name}.json"
        return json.loads(path.read_bytes()) if path.exists() else None

    def is_current(self, cell: Cell) -> bool:
        record = self.record(cell)
        try:
            return record is not None and record["key"] == cell_key(cell)
        except (HydraException, SemparseError):
            return False

    def pending(self, tables: Sequence[str], words: Sequence[str], only_missing: bool) -> list[Cell]:
        """Return the cells to run: those never run and then those out of date, each cheapest first."""
        cells = dict.fromkeys(
            cell
            for table in map(self.plan["tables"].get, tables or self.plan["tables"])
            for row in table["rows"].values()
            for column in table["columns"].values()
            for cell in (cells_of(table, row, column) if "run" in row else ())
            if set(words) <= set(cell.name.split(","))
        )
        due = [cell for cell in cells if not (self.record(cell) and (only_missing or self.is_current(cell)))]
        return sorted(due, key=lambda cell: (self.record(cell) is not None, self.cost(cell)))

    def cost(self, cell: Cell) -> float:
        return math.prod(self.plan["cost"].get(override, 1) for override in cell.overrides)

    def run_all(self, cells: Sequence[Cell], jobs: int, seconds: float) -> bool:
        """Return whether nothing failed. A cell that time cuts short continues on the next call."""
        deadline, runnable = time.monotonic() + seconds, []
        for cell in cells:
            try:
                runnable.append((cell, cell_key(cell)))  # Hydra composes in one thread only
            except (HydraException, SemparseError) as error:
                print(f"{cell.name}: cannot run: {str(error).splitlines()[0]}", flush=True)
        self.write_page()
        succeeded = len(runnable) == len(cells)
        pool = ThreadPoolExecutor(jobs)
        try:
            for went_well in pool.map(lambda job: self._run(*job, deadline), runnable):
                succeeded &= went_well
                self.write_page()
        finally:
            pool.shutdown(cancel_futures=True)
        return succeeded

    def _run(self, cell: Cell, key: str, deadline: float) -> bool:
        if (left := deadline - time.monotonic()) <= 0:
            return True
        folder = self.runs / key
        place = f"{'resume' if is_run(folder) else 'hydra.run.dir'}='{folder}'"
        command = [sys.executable, "-m", "semparse.run", *cell.arguments, place]
        try:
            job = subprocess.run(command, capture_output=True, text=True, timeout=left, check=False)
        except subprocess.TimeoutExpired:
            print(f"{cell.name}: out of time", flush=True)
            return True
        if job.returncode:
            print(f"{cell.name}: failed\n{job.stderr[-2000:]}", flush=True)
            return False
        origin = RunFolder.open(folder).record
        record = {"key": key, "overrides": cell.arguments}
        record |= {field: origin[field] for field in ("commit", "modified", "started", "machine")}
        record |= {
            "torch": origin["versions"]["torch"],
            "metrics": RunFolder.open(folder).metrics(),
        }
        self.records.mkdir(parents=True, exist_ok=True)
        atomic.write_text(self.records / f"{cell.name}.json", json.dumps(record) + "\n")
        print(f"{cell.name}: exact F1 {record['metrics']['exact']['f1']:.1f}, in {folder}", flush=True)
        return True

    def write_page(self) -> None:
        records = [json.loads(path.read_bytes()) for path in self.records.glob("*.json")]
        machines = sorted({f"{record['machine']}, PyTorch {record['torch']}" for record in records})
        lines = [_INTRODUCTION, *([f"\nMeasured on: {'; '.join(machines)}."] if machines else [])]
        for name, table in self.plan["tables"].items():
            lines += [
                f"\n## {table['title']}\n",
                f"{table['about']} (`--table {name}`)\n",
                *self._table(table),
            ]
        atomic.write_text(self.page, "\n".join(lines) + "\n")

    def _table(self, table: Mapping[str, Any]) -> Iterator[str]:
        has_published = any("published" in row for row in table["rows"].values())
        notes = list(dict.fromkeys(each["note"] for each in table["columns"].values() if "note" in each))

        def line(system: str, data: str, published: str, ours: Sequence[str]) -> str:
            cells = [system, data, *[published] * has_published, *ours, *[""] * (4 - len(ours))]
            return f"| {' | '.join(cells)} |"

        yield line("System", "Data", "Published", ["Ours", "Interval", "Train / decode, s", "Remark"])
        yield line("---", "---", "---", ["---"] * 4)
        for index, (label, column) in enumerate(table["columns"].items()):
            mark = f"<sup>{notes.index(column['note']) + 1}</sup>" if "note" in column else ""
            for system, row in table["rows"].items():
                published = row.get("published", [])[index : index + 1]
                text = "".join(
                    _figures(each[:3]) + "".join(f" in {t}" for t in each[3:]) for each in published
                )
                if "run" in row:
                    yield line(system, label + mark, text, self._ours(cells_of(table, row, column), table))
                elif published:
                    yield line(system, label, text, [])
        for system, row in table["rows"].items() if table.get("mean") else ():
            columns = [
                list(map(self.record, cells_of(table, row, each))) for each in table["columns"].values()
            ]
            if all(map(all, columns)):
                scores = [
                    fmean(each["metrics"][table["metric"]]["f1"] for each in seeds) for seeds in columns
                ]
                yield line(system, "mean of all", "", [f"**{fmean(scores):.1f}**"])
        for number, note in enumerate(notes, 1):
            yield f"\n<sup>{number}</sup> {note}"

    def _ours(self, cells: Sequence[Cell], table: Mapping[str, Any]) -> list[str]:
        records = {cell: record for cell in cells if (record := self.record(cell))}
        if not records:
            return ["not run"]
        runs, metric = [record["metrics"] for record in records.values()], table["metric"]
        means = [fmean(run[metric][figure] for run in runs) for figure in ("precision", "recall", "f1")]
        spread = f" ± {stdev(run[metric]['f1'] for run in runs):.1f}" if len(runs) > 1 else ""
        train, decode = (fmean(run["seconds"][stage] for run in runs) for stage in ("train", "decode"))
        remarks = [f"{len(runs)} of {len(cells)} seeds"] if len(runs) < len(cells) else []
        remarks += [f"{len(runs)} seeds"] if len(runs) == len(cells) > 1 else []
        remarks += dict.fromkeys(
            f"older code: {(record['commit'] or 'unknown')[:7]}{' with changes' * record['modified']}"
            for cell, record in records.items()
            if not self.is_current(cell)
        )
        bounds = interval(runs[0]["intervals"][metric]["f1"])
        return [f"**{_figures(means)}**{spread}", bounds, f"{train:.0f} / {decode:.2f}", "; ".join(remarks)]


def _figures(values: Sequence[float]) -> str:
    texts = [f"{value:.1f}" for value in values]
    return texts[0] if len(set(texts)) == 1 else " / ".join(texts)


def main() -> None:
    plan = yaml.safe_load((HERE / "tables.yaml").read_bytes())
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--table", nargs="+", default=[], choices=plan["tables"], help="by default, all")
    options.add_argument(
        "--match", nargs="+", default=[], metavar="KEY=VALUE", help="only cells whose names have all of these"
    )
    options.add_argument(
        "--minutes", type=float, default=240, help="stop after this long; 0 only writes the page"
    )
    options.add_argument("--jobs", type=int, default=1, help="cells to run at once, a core each")
    options.add_argument("--only-missing", action="store_true", help="keep records from older code")
    options.add_argument("--list", action="store_true", help="name the cells that would run, in order")
    chosen = options.parse_args()
    if chosen.jobs < 1:
        options.error("--jobs must be at least 1")

    reproduction = Reproduction(plan)
    cells = (
        reproduction.pending(chosen.table, chosen.match, chosen.only_missing) if chosen.minutes > 0 else []
    )
    if chosen.list:
        print("\n".join(cell.name for cell in cells))
        return
    print(f"{len(cells)} cells to run.", flush=True)
    sys.exit(not reproduction.run_all(cells, chosen.jobs, 60 * chosen.minutes))


if __name__ == "__main__":
    main()
