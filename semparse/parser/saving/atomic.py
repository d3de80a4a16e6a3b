"""Writing all of a file or none of it, so that a killed process leaves nothing half done."""

import os
import uuid
from pathlib import Path

DRAFTS = ".semparse-draft-*"
"""What such a process may leave beside the file."""


def write_bytes(path: Path, data: bytes) -> None:
    draft = path.with_name(DRAFTS.replace("*", uuid.uuid4().hex))
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))
