"""The results page: the records' figures beside the published ones."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

from semparse.evaluate.metrics import FIGURES
from semparse.experiment.printing import interval

from .cells import Cell, cells_of
from .records import Records

_INTRODUCTION = """# Results

`python experiments/reproduce.py` writes this page from the records in `experiments/results/`; see
[experiments](experiments.md#reproduce-the-papers). Figures are precision / recall / F1 in percent, given
once where all three are equal. Several seeds give the mean ± the standard deviation of F1. The interval is
the 95% bootstrap interval of F1 over test examples, for the first seed. Seconds are wall-clock time for
training and for decoding, on one thread, summed over folds. Runs shared the machine, so these times can be
double those of [speed](speed.md)."""
_HEADINGS = ("System", "Data", "Published", "Ours", "Interval", "Train / decode, s", "Remark")

Table = Mapping[str, Any]
"""As `tables.yaml` gives it."""


def results_page(tables: Mapping[str, Table], records: Records) -> str:
    lines = [_INTRODUCTION]
    if machines := records.machines():
        lines.append(f"\nMeasured on: {'; '.join(machines)}.")
    for name, table in tables.items():
        lines += [
            f"\n## {table['title']}\n",
            f"{table['about']} (`--table {name}`)\n",
            *_table(table, records),
        ]
    return "\n".join(lines) + "\n"


def _table(table: Table, records: Records) -> Iterator[str]:
    notes = list(dict.fromkeys(column["note"] for column in table["columns"].values() if "note" in column))
    rows = [_HEADINGS, ["---"] * len(_HEADINGS), *_rows(table, notes, records)]
    if table.get("mean"):
        rows += _mean_rows(table, records)
    has_published = any("published" in row for row in table["rows"].values())
    for row in rows:
        texts = [*row, *[""] * (len(_HEADINGS) - len(row))]
        if not has_published:
            del texts[_HEADINGS.index("Published")]
        yield f"| {' | '.join(texts)} |"
    for number, note in enumerate(notes, 1):
        yield f"\n<sup>{number}</sup> {note}"


def _rows(table: Table, notes: Sequence[str], records: Records) -> Iterator[list[str]]:
    for index, (label, column) in enumerate(table["columns"].items()):
        mark = f"<sup>{notes.index(column['note']) + 1}</sup>" if "note" in column else ""
        for system, row in table["rows"].items():
            entries = row.get("published", [])
            published = _published(entries[index]) if index < len(entries) else ""
            if "run" in row:
                ours = _ours(cells_of(table, row, column), table["metric"], records)
                yield [system, label + mark, published, *ours]
            elif published:
                yield [system, label, published]


def _mean_rows(table: Table, records: Records) -> Iterator[list[str]]:
    """Average over the columns, for each system that has run every cell."""
    for system, row in table["rows"].items():
        columns = [list(map(records.get, cells_of(table, row, each))) for each in table["columns"].values()]
        if all(map(all, columns)):
            scores = [fmean(each["metrics"][table["metric"]]["f1"] for each in seeds) for seeds in columns]
            yield [system, "mean of all", "", f"**{fmean(scores):.1f}**"]


def _ours(cells: Sequence[Cell], metric: str, records: Records) -> list[str]:
    found = {cell: record for cell in cells if (record := records.get(cell))}
    if not found:
        return ["not run"]
    runs = [record["metrics"] for record in found.values()]
    means = [fmean(run[metric][figure] for run in runs) for figure in FIGURES]
    spread = f" ± {stdev(run[metric]['f1'] for run in runs):.1f}" if len(runs) > 1 else ""
    train, decode = (fmean(run["seconds"][stage] for run in runs) for stage in ("train", "decode"))
    remarks = []
    if len(cells) > 1:
        remarks.append(
            f"{len(runs)} seeds" if len(runs) == len(cells) else f"{len(runs)} of {len(cells)} seeds"
        )
    remarks += dict.fromkeys(
        f"older code: {(record['commit'] or 'unknown')[:7]}{' with changes' * record['modified']}"
        for cell, record in found.items()
        if not records.is_current(cell)
    )
    bounds = interval(runs[0]["intervals"][metric]["f1"])
    return [f"**{_figures(means)}**{spread}", bounds, f"{train:.0f} / {decode:.2f}", "; ".join(remarks)]


def _published(entry: Sequence[Any]) -> str:
    """Precision, recall and F1, and then any decoding time."""
    return " in ".join([_figures(entry[:3]), *map(str, entry[3:])])


def _figures(values: Sequence[float]) -> str:
    texts = [f"{value:.1f}" for value in values]
    return texts[0] if len(set(texts)) == 1 else " / ".join(texts)
