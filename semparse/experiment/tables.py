"""Results as they are printed in a terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from semparse.data.corpus import Example
from semparse.experiment.settings import METRICS
from semparse.parser.drawing import printable

_EXAMPLES_SHOWN = 5
_LONGEST_SHOWN = 300


def print_metrics(metrics: Mapping[str, Any]) -> None:
    table = Table(f"{metrics['examples']} examples")
    intervals = metrics.get("intervals", {})
    for heading in ("precision", "recall", "F1", *(["95% interval of F1"] if intervals else [])):
        table.add_column(heading, justify="right")
    for name in filter(metrics.__contains__, METRICS):
        figures = [f"{metrics[name][key]:.1f}" for key in ("precision", "recall", "f1")]
        table.add_row(name, *figures, *([interval(intervals[name]["f1"])] if intervals else []))
    Console().print(table)
    if timed := [
        f"{stage} {seconds:.2f} s" for stage, seconds in metrics.get("seconds", {}).items() if seconds
    ]:
        print(", ".join(timed))


def interval(bounds: Sequence[float]) -> str:
    return f"{bounds[0]:.1f}–{bounds[1]:.1f}"


def describe_underivable(reasons: Mapping[int, str], examples: Sequence[Example]) -> str:
    if not reasons:
        return "Every training example can be derived."
    lines = [f"{len(reasons)} of {len(examples)} training examples cannot be derived."]
    for reason, count in Counter(reasons.values()).most_common():
        lines.append(f"  {count}: {reason}")
        cases = [examples[index] for index in reasons if reasons[index] == reason]
        lines += [f"      {case.origin}: {case.sentence}" for case in cases[:_EXAMPLES_SHOWN]]
    return "\n".join(lines)


def print_comparison(comparison: Mapping[str, Any], most_shown: int) -> None:
    """Print what `compare` returned, with up to `most_shown` sentences won and lost by each system."""
    systems, tested = comparison["systems"], comparison["metric"]
    names = [name for name in METRICS if any(name in system for system in systems)]
    table = Table("", Column("runs, and what differs", overflow="fold"), "seeds", "examples", box=SIMPLE_HEAD)
    table.pad_edge, table.show_edge, table.collapse_padding = False, False, True
    for heading in [f"{name} F1" for name in names] + ["won", "lost", "p"] * (len(systems) > 1):
        table.add_column(heading, justify="right", no_wrap=True)
    for number, system in enumerate(systems, 1):
        # A setting that only some systems have follows from their choice of model, learner or data.
        keys = [key for key in system["settings"] if _is_chosen(key, system, systems)]
        first, *others = system["runs"]
        place = printable("/".join(Path(first).parts[-2:])) + (f" and {len(others)} more" if others else "")
        cells = [
            str(number),
            "\n".join([place, *(f"  {key}={_setting(system['settings'][key])}" for key in keys)]),
        ]
        cells += [", ".join(map(str, system["seeds"])), str(system["examples"])]
        cells += [_mean_and_spread(system.get(name)) for name in names]
        if test := system["against_first"]:
            cells += [str(len(test["won"])), str(len(test["lost"])), f"{test['p_value']:.2g}"]
        table.add_row(*map(Text, cells))
    Console().print(table)
    if any(len(system["seeds"]) > 1 for system in systems):
        print("F1 is the mean over seeds ± their standard deviation.")
    if len(systems) > 1:
        print(f"Won, lost and p: against system 1 by {tested}, where the examples are the same.")
    if comparison["unfinished"]:
        print(f"Left out as unfinished: {', '.join(comparison['unfinished'])}")
    for number, system in enumerate(systems, 1):
        for side in ("won", "lost") if most_shown and system["against_first"] else ():
            cases = system["against_first"][side]
            shown = [(case["sentence"], case["gold"], case["wrong"]) for case in cases[:most_shown]]
            print_mistakes(f"System {number} {side}", len(cases), shown)


def print_mistakes(title: str, count: int, shown: Sequence[tuple[str, str, str | None]]) -> None:
    """Print some (sentence, gold meaning, wrong meaning) cases, out of `count`."""
    print(f"\n{title}: {count}")
    for sentence, gold, wrong in shown:
        lines = [f"  {sentence[:_LONGEST_SHOWN]}", f"    gold   {gold}", f"    wrong  {wrong}"]
        print("\n".join(map(printable, lines if wrong else lines[:2])))
    if 0 < len(shown) < count:
        print(f"  and {count - len(shown)} more")


def _is_chosen(key: str, system: Mapping[str, Any], systems: Sequence[Mapping[str, Any]]) -> bool:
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
