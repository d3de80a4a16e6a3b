"""Clocks, peak memory, the machine's floor, and the table that the benchmarks print. For Linux."""

import re
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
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
    megabytes: int | None = None
    """The peak of another process. By default, that of this one since the row before."""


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


def in_turns(works: list[Callable[[], object]], rounds: int) -> list[float]:
    """The fastest time of each. They take turns, so that all meet the same load."""
    seconds = [[fastest(work) for work in works] for _ in range(rounds)]
    return [min(each) for each in zip(*seconds, strict=True)]


def peak_megabytes(process: int | str = "self") -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]) // 1024


def print_table(part: str, rows: Iterable[Row]) -> None:
    print(f"\n{part}: {rate() / 1e9:.1f} billion steps a second; the floor is {floor():.3f} s\n")
    print("| What | Seconds | Peak MB | Remark |\n|---|---|---|---|")
    for what, seconds, remark, megabytes in rows:
        print(f"| {what} | {seconds:.3g} | {megabytes or peak_megabytes()} | {remark} |", flush=True)
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
