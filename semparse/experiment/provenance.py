"""Where a run's results came from."""

import hashlib
import json
import os
import platform
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from semparse.experiment.settings import RunSettings

PACKAGE = Path(__file__).resolve().parent.parent
_DISTRIBUTION = "semparse-torch"
_LIBRARIES = "torch numpy numba scipy zss regex pypinyin safetensors hydra-core omegaconf transformers"


def provenance(settings: RunSettings, checksums: Mapping[str, str]) -> dict[str, Any]:
    return {
        "config": settings.to_json(),
        "seed": settings.seed,
        "data_sha256": dict(checksums),
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        **_software(),
        "machine": f"{_processor()}, {os.cpu_count()} cores, {platform.system()}",
    }


def digest(value: object) -> str:
    """Return a short, stable name for anything that JSON can write."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


@cache
def _software() -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for name in (_DISTRIBUTION, *_LIBRARIES.split()):
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    code = digest([path.read_text(encoding="utf-8") for path in sorted(PACKAGE.rglob("*.py"))])
    return {**_commit(), "code": code, "versions": versions}


def _commit() -> dict[str, Any]:
    # An installed copy may lie inside the user's own repository, whose commit is not ours.
    if not (PACKAGE.parent / ".git").exists():
        origin = {}
        with suppress(metadata.PackageNotFoundError):
            origin = json.loads(metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
        return {"commit": origin.get("vcs_info", {}).get("commit_id"), "modified": False}
    try:
        return {"commit": _git("rev-parse", "HEAD"), "modified": bool(_git("status", "--porcelain", "."))}
    except (OSError, subprocess.CalledProcessError):
        return {"commit": None, "modified": False}


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", *arguments]
    return subprocess.run(command, cwd=PACKAGE, capture_output=True, text=True, check=True).stdout.strip()


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.machine()
