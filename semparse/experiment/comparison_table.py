"""What `compare` returns, as it is printed in a terminal."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from semparse.evaluate.metrics import METRICS
from semparse.experiment.printing import print_mistakes
from semparse.parser.explaining.drawing import printable

Summary = Mapping[str, Any]
"""Of one system."""


def print_comparison(comparison: Mapping[str, Any], most_shown: int) -> None:
    """Print the table, and up to `most_shown` sentences won and lost by each system."""
    systems = comparison["systems"]
    Console().print(_table(systems))
    if any(len(system["seeds"]) > 1 for system in systems):
        print("F1 is the mean over seeds ± their standard deviation.")
    if len(systems) > 1:
        print(
            f"Won, lost and p: against system 1 by {comparison['metric']}, where the examples are the same."
        )
    if comparison["unfinished"]:
        print(f"Left out as unfinished: {', '.join(comparison['unfinished'])}")
    for number, system in enumerate(systems, 1):
        if most_shown and (test := system["against_first"]):
            for side in ("won", "lost"):
                shown = [(case["sentence"], case["gold"], case["wrong"]) for case in test[side][:most_shown]]
                print_mistakes(f"System {number} {side}", len(test[side]), shown)


def _table(systems: Sequence[Summary]) -> Table:
    names = [name for name in METRICS if any(name in system for system in systems)]
    table = Table("", Column("runs, and what differs", overflow="fold"), "seeds", "examples", box=SIMPLE_HEAD)
    table.pad_edge, table.show_edge, table.collapse_padding = False, False, True
    for heading in [f"{name} F1" for name in names] + ["won", "lost", "p"] * (len(systems) > 1):
        table.add_column(heading, justify="right", no_wrap=True)
    for number, system in enumerate(systems, 1):
        seeds = ", ".join(map(str, system["seeds"]))
        cells = [str(number), _description(system, systems), seeds, str(system["examples"])]
        cells += [_mean_and_spread(system.get(name)) for name in names]
        if test := system["against_first"]:
            cells += [str(len(test["won"])), str(len(test["lost"])), f"{test['p_value']:.2g}"]
        table.add_row(*map(Text, cells))
    return table


def _description(system: Summary, systems: Sequence[Summary]) -> str:
    first, *others = system["runs"]
    place = printable("/".join(Path(first).parts[-2:])) + (f" and {len(others)} more" if others else "")
    chosen = [key for key in system["settings"] if _is_chosen(key, system, systems)]
    return "\n".join([place, *(f"  {key}={_setting(system['settings'][key])}" for key in chosen)])


def _is_chosen(key: str, system: Summary, systems: Sequence[Summary]) -> bool:
    """A setting that only some systems have may just follow from their model, learner or data."""
    kind = f"{key.partition('.')[0]}.name"
    peers = [each for each in systems if each["settings"].get(kind) == system["settings"].get(kind)]
    values = [each["settings"][key] for each in systems]
    return None not in values or any(each["settings"][key] != system["settings"][key] for each in peers)


def _setting(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else printable(str(value))


def _mean_and_spread(figures: Mapping[str, Any] | None) -> str:
    if figures is None:
        return ""
    return f"{figures['f1']:.1f}" + ("" if figures["f1_sd"] is None else f" ± {figures['f1_sd']:.1f}")
