"""The runs that the tables ask for, each keyed by its config and code."""

import ast
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from semparse.experiment.provenance import PACKAGE, digest
from semparse.experiment.settings import decisive
from semparse.launch.config import compose_settings

_NO_EFFECT = """run.py cli launch parser/atomic.py parser/drawing.py parser/explanation.py parser/progress.py
experiment/charts.py experiment/comparison.py experiment/comparison_table.py experiment/folder.py
experiment/printing.py experiment/provenance.py experiment/report.py experiment/tracking.py"""
"""Code that cannot change a cell's figures."""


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
