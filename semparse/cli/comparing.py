"""`semparse compare`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def compare(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Folders of runs or of sweeps.")],
    metric: Annotated[
        str | None, Option(help="Test exact, answer or partial. By default answer, else exact.")
    ] = None,
    show: Annotated[int, Option(min=0, help="How many sentences won and lost to list.")] = 5,
    as_json: Annotated[bool, Option("--json", help="Print everything as JSON.")] = False,
) -> None:
    """Set runs side by side, and test each against the first."""
    from semparse.experiment import comparison, comparison_table

    result = comparison.compare(runs, metric)
    if as_json:
        print(json.dumps(result))
    else:
        comparison_table.print_comparison(result, show)
