"""The tutorial's blocks run as written, and print what their comments say."""

import os
import re
import subprocess
import sys
from pathlib import Path

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


def test_tutorial(tmp_path):
    blocks = re.findall(r"```(sh|python)\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL)
    assert len(blocks) >= 5
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in blocks:
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        shown = re.findall(r"^# (.*)", code, re.MULTILINE)
        assert [line for line in done.stdout.splitlines() if line in shown] == shown, done.stdout
        if "--min-confidence" in code:
            assert done.stdout.endswith("}\n\n")
    assert "Adele" in (tmp_path / "why.html").read_text(encoding="utf-8")
