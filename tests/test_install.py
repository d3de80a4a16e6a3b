"""The package works outside the checkout, with only what the wheel carries."""

import os
import subprocess
import sys
from pathlib import Path


def test_the_wheel_runs_the_demo_trains_and_parses(tmp_path):
    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    python("-m", "pip", "install", *offline, "--target", "site", Path(__file__).parents[1])
    assert python("-c", "import semparse; print(semparse.__file__)").startswith(str(tmp_path))
    assert "120 examples" in python("-m", "semparse.run", "learner.epochs=1", "calibration_share=0")
    (tmp_path / "pairs.csv").write_text("lights on,set(on)\nlights off,set(off)\n")
    python("-m", "semparse", "train", "pairs.csv", "-o", "model")
    assert python("-m", "semparse", "parse", "model", "Lights off!") == "set(off)"
