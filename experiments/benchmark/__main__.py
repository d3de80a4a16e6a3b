"""Run the chosen parts, two at a time and each in a process of its own, and print their Markdown tables."""

import argparse
import gc
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

PARTS = {  # the longest first, so that both processes finish together
    "hybrid-scaling": "scaling.hybrid",
    "fubl": "python_api.fubl",
    "ccg-scaling": "scaling.ccg",
    "commands": "commands.plain",
    "hydra": "commands.hydra",
    "variants": "python_api.variants",
    "hybrid": "python_api.hybrid",
    "ubl": "python_api.ubl",
    "t5": "t5.rows",
}
ON_REQUEST = {"t5-train": "t5.fine_tune", "ccg-long": "scaling.ccg_long", "gpu": "gpu.rows"}


def run(part: str) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    from experiments.benchmark import measure

    module, function = (PARTS | ON_REQUEST)[part].split(".")
    rows = getattr(import_module(f"experiments.benchmark.{module}"), function)
    gc.freeze()
    with tempfile.TemporaryDirectory() as folder:
        measure.print_table(part, rows(Path(folder)))


def run_apart(part: str) -> int:
    done = subprocess.run([sys.executable, "-m", __package__, part], stdout=subprocess.PIPE, text=True)
    print(done.stdout, end="", flush=True)
    return abs(done.returncode)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument(
        "parts", nargs="*", help=f"by default {', '.join(PARTS)}; also {', '.join(ON_REQUEST)}"
    )
    parts = options.parse_args().parts or list(PARTS)
    if unknown := set(parts) - {*PARTS, *ON_REQUEST}:
        options.error(f"no such part: {', '.join(sorted(unknown))}")
    if len(parts) == 1:
        run(parts[0])
    else:
        with ThreadPoolExecutor(2) as pool:
            sys.exit(max(pool.map(run_apart, parts)))
