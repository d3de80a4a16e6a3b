"""A model folder: `model.json` and a safetensors file, written atomically and without pickle."""

import hashlib
import json
import os
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from semparse.errors import ModelError

FORMAT = 1
MANIFEST = "model.json"
_WEIGHTS = "weights-*.safetensors"


def check_target(folder: Path) -> None:
    """Refuse to save over anything but an empty folder or another model."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ModelError(f"cannot save to {folder}: it is a file")
    if any(not path.match(_WEIGHTS) for path in folder.iterdir()) and not _is_model(folder):
        raise ModelError(f"cannot save to {folder}: it holds other files and is not a semparse model")


def write(folder: Path, content: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
    """The weights get a new name and the manifest is replaced last, so a crash leaves the old model whole."""
    check_target(folder)
    data = safetensors.torch.save({name: tensor.contiguous().cpu() for name, tensor in tensors.items()})
    digest = hashlib.sha256(data).hexdigest()
    weights = folder / _WEIGHTS.replace("*", digest[:16])
    body = json.dumps(content)
    header = {"semparse_format": FORMAT, "weights_sha256": digest, "content_sha256": _sha256(body)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _replace(weights, data)
        _replace(folder / MANIFEST, f'{json.dumps(header)[:-1]},\n"content": {body}}}\n'.encode())
        for old in folder.glob(_WEIGHTS):
            if old != weights:
                old.unlink()
    except OSError as error:
        raise ModelError(f"cannot save to {folder}: {error.strerror or error}") from None


def read(folder: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"{folder} is not a semparse model: it has no {MANIFEST}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["semparse_format"] > FORMAT:
            raise ModelError(
                f"{folder} has model format {manifest['semparse_format']}, and this semparse reads up to "
                f"{FORMAT}: upgrade semparse"
            )
        data = (folder / _WEIGHTS.replace("*", manifest["weights_sha256"][:16])).read_bytes()
        digests = (hashlib.sha256(data).hexdigest(), _sha256(json.dumps(manifest["content"])))
        if digests != (manifest["weights_sha256"], manifest["content_sha256"]):
            raise ValueError("a checksum does not match")
        return manifest["content"], safetensors.torch.load(data)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"the model in {folder} is damaged: {error}") from None


def _is_model(folder: Path) -> bool:
    manifest = folder / MANIFEST
    return manifest.is_file() and b'"semparse_format"' in manifest.read_bytes()[:100]


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(_WEIGHTS.replace("*", f"draft-{uuid.uuid4().hex}"))
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
