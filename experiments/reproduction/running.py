"""Choosing the cells that are due, and running them against a deadline."""

import math
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hydra.errors import HydraException

from semparse.errors import SemparseError
from semparse.experiment.folder import RunFolder, is_run
from semparse.parser.saving import atomic

from .cells import Cell, cell_key, cells_of
from .page import results_page
from .records import Records


@dataclass
class Reproduction:
    plan: Mapping[str, Any]
    records: Records
    runs: Path
    page: Path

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
        missing = [cell for cell in cells if not self.records.get(cell)]
        recorded = [] if only_missing else [cell for cell in cells if cell not in missing]
        stale = [cell for cell in recorded if not self.records.is_current(cell)]
        return sorted(missing, key=self.cost) + sorted(stale, key=self.cost)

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
        run = RunFolder.open(folder)
        self.records.add(cell, key, run)
        print(f"{cell.name}: exact F1 {run.metrics()['exact']['f1']:.1f}, in {folder}", flush=True)
        return True

    def write_page(self) -> None:
        atomic.write_text(self.page, results_page(self.plan["tables"], self.records))
