"""A long stream through `semparse parse`: its time, and whether its memory stays flat."""

import re
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

from experiments.benchmark.measure import Row

_LINES = 100_000


def stream(model: Path, texts: Sequence[str]) -> Row:
    started, peaks = time.perf_counter(), []
    line = [sys.executable, "-m", "semparse", "parse", str(model)]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        source = process.stdin

        def feed() -> None:
            source.writelines(f"{text}\n" for text in islice(cycle(texts), _LINES))
            source.flush()  # and left open, so that every result must arrive before the input ends

        threading.Thread(target=feed).start()
        for number in range(1, _LINES + 1):
            process.stdout.readline()
            if number in (_LINES // 10, _LINES):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peaks.append(int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) // 1024)
        seconds = time.perf_counter() - started
    return Row(
        f"{_LINES:,} lines through it", seconds, f"peak {peaks[0]} MB after a tenth, {peaks[1]} MB at the end"
    )
