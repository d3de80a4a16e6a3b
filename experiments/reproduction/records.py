"""What is kept of each finished cell: its metrics and provenance, and no text of the corpus."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hydra.errors import HydraException

from semparse.errors import SemparseError
from semparse.experiment.folder import RunFolder
from semparse.parser.saving import atomic

from .cells import Cell, cell_key


@dataclass(frozen=True)
class Records:
    folder: Path

    def get(self, cell: Cell) -> dict[str, Any] | None:
        path = self._path(cell)
        return json.loads(path.read_bytes()) if path.exists() else None

    def add(self, cell: Cell, key: str, run: RunFolder) -> None:
        record = {
            "key": key,
            "overrides": cell.arguments,
            **{field: run.record[field] for field in ("commit", "modified", "started", "machine")},
            "torch": run.record["versions"]["torch"],
            "metrics": run.metrics(),
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        atomic.write_text(self._path(cell), json.dumps(record) + "\n")

    def is_current(self, cell: Cell) -> bool:
        record = self.get(cell)
        try:
            return record is not None and record["key"] == cell_key(cell)
        except (HydraException, SemparseError):
            return False

    def machines(self) -> list[str]:
        records = [json.loads(path.read_bytes()) for path in self.folder.glob("*.json")]
        return sorted({f"{record['machine']}, PyTorch {record['torch']}" for record in records})

    def _path(self, cell: Cell) -> Path:
        return self.folder / f"{cell.name}.json"
