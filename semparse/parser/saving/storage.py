"""A model folder: `model.json` and a safetensors file, written atomically and without pickle."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from semparse.errors import ModelError
from semparse.parser.saving import atomic

FORMAT = 1
MANIFEST = "model.json"
_DIGITS = 16
_WEIGHTS = f"weights-{'[0-9a-f]' * _DIGITS}.safetensors"


def check_target(folder: Path) -> None:
    """Refuse to save over anything but an empty folder or another model, or where saving would fail."""
    with _saving(folder):
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        if not existing.is_dir():
            raise ModelError(f"cannot save to {folder}: {existing} is a file")
        if not os.access(existing, os.W_OK):
            raise ModelError(f"cannot save to {folder}: {existing} is read-only")
        if folder.exists() and set(folder.iterdir()) - _weights_and_drafts(folder) and not _is_model(folder):
            raise ModelError(f"cannot save to {folder}: it holds other files and is not a semparse model")


def write(folder: Path, content: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
    """The weights get a new name and the manifest is replaced last, so a crash leaves the old model whole."""
    check_target(folder)
    data = safetensors.torch.save({name: tensor.contiguous().cpu() for name, tensor in tensors.items()})
    digest = hashlib.sha256(data).hexdigest()
    weights = _weights_file(folder, digest)
    body = json.dumps(content)
    header = {"semparse_format": FORMAT, "weights_sha256": digest, "content_sha256": _sha256(body)}
    with _saving(folder):
        folder.mkdir(parents=True, exist_ok=True)
        atomic.write_bytes(weights, data)
        atomic.write_text(folder / MANIFEST, f'{json.dumps(header)[:-1]},\n"content": {body}}}\n')
        for old in _weights_and_drafts(folder) - {weights}:
            old.unlink()


def read(folder: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    if not (folder / MANIFEST).is_file():
        nearby = [path for path in (folder / "model", folder.parent) if (path / MANIFEST).is_file()]
        hint = f"; did you mean {nearby[0]}?" if nearby else ""
        raise ModelError(f"{folder} is not a semparse model, which is a folder with {MANIFEST}{hint}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["semparse_format"] > FORMAT:
            raise ModelError(
                f"{folder} has model format {manifest['semparse_format']}, and this semparse reads up to "
                f"{FORMAT}: upgrade semparse"
            )
        data = _weights_file(folder, manifest["weights_sha256"]).read_bytes()
        digests = (hashlib.sha256(data).hexdigest(), _sha256(json.dumps(manifest["content"])))
        if digests != (manifest["weights_sha256"], manifest["content_sha256"]):
            raise ValueError("a checksum does not match")
        return manifest["content"], safetensors.torch.load(data)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"the model in {folder} is damaged: {error}") from None


def remove(folder: Path) -> None:
    """Delete a model's files, and none that a user has put beside them."""
    for path in (folder / MANIFEST, *_weights_and_drafts(folder)):
        path.unlink(missing_ok=True)


@contextmanager
def _saving(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ModelError(f"cannot save to {folder}: {error.strerror or error}") from None


def _weights_file(folder: Path, digest: str) -> Path:
    return folder / f"weights-{digest[:_DIGITS]}.safetensors"


def _weights_and_drafts(folder: Path) -> set[Path]:
    return {*folder.glob(_WEIGHTS), *folder.glob(atomic.DRAFTS)}


def _is_model(folder: Path) -> bool:
    manifest = folder / MANIFEST
    return manifest.is_file() and b'"semparse_format"' in manifest.read_bytes()[:100]


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
