"""Results as they are printed in a terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table

from semparse.data.corpus import Example

_EXAMPLES_SHOWN = 5


def print_metrics(metrics: Mapping[str, Any]) -> None:
    table = Table(f"{metrics['examples']} examples")
    for heading in ("precision", "recall", "F1"):
        table.add_column(heading, justify="right")
    for name in ("exact", "answer", "partial"):
        if name in metrics:
            table.add_row(name, *(f"{metrics[name][key]:.1f}" for key in ("precision", "recall", "f1")))
    Console().print(table)
    if timed := [
        f"{stage} {seconds:.2f} s" for stage, seconds in metrics.get("seconds", {}).items() if seconds
    ]:
        print(", ".join(timed))


def describe_underivable(reasons: Mapping[int, str], examples: Sequence[Example]) -> str:
    if not reasons:
        return "Every training example can be derived."
    lines = [f"{len(reasons)} of {len(examples)} training examples cannot be derived."]
    for reason, count in Counter(reasons.values()).most_common():
        lines.append(f"  {count}: {reason}")
        cases = [examples[index] for index in reasons if reasons[index] == reason]
        lines += [f"      {case.origin}: {case.sentence}" for case in cases[:_EXAMPLES_SHOWN]]
    return "\n".join(lines)
