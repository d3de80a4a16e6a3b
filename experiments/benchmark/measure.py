"""Clocks, the machine's floor, and the table that the benchmarks print."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch

REFERENCE_RATE = 3.8e9
"""Add-and-max steps a second on the core for which the goals are stated."""
FLOOR_STEPS = 116e6
"""For the 280 test sentences: spans x 1,540 parent-child pairs x 4 word contexts x 2 wordless rounds."""


class Row(NamedTuple):
    what: str
    seconds: float
    remark: str = ""


@cache
def rate() -> float:
    first, second = torch.rand(2, 25, 64, 256)
    return first.numel() / fastest(lambda: (first + second).amax(0), 300)


def floor() -> float:
    return FLOOR_STEPS / rate()


def against(seconds: float, goal: float) -> str:
    """Compare with a goal, once the seconds are scaled to the reference core."""
    scaled = seconds * rate() / REFERENCE_RATE
    return f"{scaled:.3g} scaled, goal {goal:g}"


def fastest(
    work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.process_time
) -> float:
    def once() -> float:
        started = clock()
        work()
        return clock() - started

    return min(once() for _ in range(repeats))


def command(*arguments: object, stdin: str = "", repeats: int = 1) -> float:
    """Return the wall-clock seconds of a fresh Python process."""
    line = [sys.executable, *map(str, arguments)]
    return fastest(
        lambda: subprocess.run(line, input=stdin, text=True, capture_output=True, check=True),
        repeats,
        time.perf_counter,
    )


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def show(row: Row) -> None:
    print(f"| {row.what} | {row.seconds:.3g} | {row.remark} |", flush=True)
