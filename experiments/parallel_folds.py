"""Time ten-fold cross-validation as one job and as parallel jobs, and check that the predictions agree."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from semparse.experiment.folder import PREDICTIONS


def timed(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "semparse.run", *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("overrides", nargs="*", default=["+exp=geo880_lvp", "data.split=cv10"])
    options.add_argument("--folds", type=int, default=10, help="how many the overrides have")
    options.add_argument("--jobs", type=int, default=2)
    chosen = options.parse_args()
    overrides = [*chosen.overrides, "progress=false"]

    with TemporaryDirectory() as scratch:
        warm, serial, parallel = (Path(scratch, name) for name in ("warm", "serial", "parallel"))
        # Downloading and compiling happen once for a machine, so neither timing should pay for them.
        timed(*overrides, "data.fold=0", "learner.epochs=1", f"hydra.run.dir='{warm}'")
        alone = timed(*overrides, f"hydra.run.dir='{serial}'")
        together = timed(
            "-m",
            *overrides,
            f"data.fold=range(0,{chosen.folds})",
            "hydra/launcher=joblib",
            f"hydra.launcher.n_jobs={chosen.jobs}",
            f"hydra.sweep.dir='{parallel}'",
        )
        pooled = b"".join((parallel / str(job) / PREDICTIONS).read_bytes() for job in range(chosen.folds))
        same = pooled == (serial / PREDICTIONS).read_bytes()

    print(f"1 job: {alone:.1f} s; {chosen.jobs} jobs: {together:.1f} s; speed-up: {alone / together:.2f}")
    print(f"The predictions and confidences are {'the same' if same else 'DIFFERENT'}.")
    sys.exit(not same)


if __name__ == "__main__":
    main()
