"""Results as they are printed in a terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table

from semparse.data.corpus import Example
from semparse.evaluate.metrics import FIGURES, METRICS
from semparse.parser.explaining.drawing import printable

_EXAMPLES_SHOWN = 5
_LONGEST_SHOWN = 300


def print_metrics(metrics: Mapping[str, Any]) -> None:
    table = Table(f"{metrics['examples']} examples")
    intervals = metrics.get("intervals", {})
    for heading in ("precision", "recall", "F1", *(["95% interval of F1"] if intervals else [])):
        table.add_column(heading, justify="right")
    for name in filter(metrics.__contains__, METRICS):
        figures = [f"{metrics[name][key]:.1f}" for key in FIGURES]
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
        lines += [printable(f"      {case.origin}: {case.sentence}") for case in cases[:_EXAMPLES_SHOWN]]
    return "\n".join(lines)


def print_mistakes(title: str, count: int, shown: Sequence[tuple[str, str, str | None]]) -> None:
    """Print some (sentence, gold meaning, wrong meaning) cases, out of `count`."""
    print(f"\n{title}: {count}")
    for sentence, gold, wrong in shown:
        lines = [f"  {sentence[:_LONGEST_SHOWN]}", f"    gold   {gold}", f"    wrong  {wrong}"]
        print("\n".join(map(printable, lines if wrong else lines[:2])))
    if 0 < len(shown) < count:
        print(f"  and {count - len(shown)} more")
