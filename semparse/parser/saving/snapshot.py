"""A model as JSON and tensors, for saved parsers and checkpoints alike."""

from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from torch import Tensor

from semparse.data.tokens import Tokenizer
from semparse.errors import ModelError
from semparse.meaning.language import Language
from semparse.parser.registry import MODELS, model_class
from semparse.scoring.forest import Model


def snapshot_model(
    name: str, model: Model, language: Language, tokenizer: Tokenizer
) -> tuple[dict[str, Any], dict[str, Tensor]]:
    content = {
        "model_name": name,
        "language": asdict(language) | {"unordered": sorted(language.unordered)},
        "tokenizer": sorted(tokenizer.words),
        "model": model.state(),
        "columns": model.head.columns,
        "features": model.head.names[1:],
    }
    tensors = pack("weights", model.head.weight[1:]) | {"row_rates": model.head.row_rates}
    return content, tensors | prefixed("encoder", model.head.encoder.learned() if model.head.encoder else {})


def restore_model(
    content: dict[str, Any], tensors: dict[str, Tensor], device: torch.device
) -> tuple[Model, Language, Tokenizer]:
    if content["model_name"] not in MODELS:
        raise ModelError(f"this semparse has no model {content['model_name']!r}: upgrade semparse")
    language = Language(**content["language"] | {"unordered": frozenset(content["language"]["unordered"])})
    tokenizer = Tokenizer(content["tokenizer"])
    with torch.inference_mode(False):
        try:
            model: Model = model_class(content["model_name"]).restore(content["model"], language, tokenizer)
        except (KeyError, TypeError) as error:
            raise ModelError(f"this semparse cannot read the model: {error}") from None
        if model.head.columns != content["columns"]:
            raise ModelError("the model's weights do not fit its grammar")
        model.head.grow(content["features"])
        unpack("weights", tensors, model.head.weight[1:])
        model.head.row_rates.copy_(tensors["row_rates"])
        if model.head.encoder:
            model.head.encoder.restore(under("encoder", tensors))
        model.head.to(device)
    return model, language, tokenizer


def prefixed(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name.removeprefix(f"{prefix}."): tensors[name] for name in tensors if name.startswith(f"{prefix}.")
    }


def pack(name: str, table: Tensor) -> dict[str, Tensor]:
    """Most weights are zero, so keep a bit for each and the values of the others."""
    values = table.cpu().numpy().ravel()
    present = values != 0
    return {
        f"{name}.present": torch.from_numpy(np.packbits(present)),
        name: torch.from_numpy(values[present]),
    }


def unpack(name: str, tensors: dict[str, Tensor], zeros: Tensor) -> None:
    present = np.unpackbits(tensors[f"{name}.present"].numpy(), count=zeros.numel()).view(bool)
    places = torch.from_numpy(np.flatnonzero(present)).to(zeros.device)
    zeros.view(-1).index_copy_(0, places, tensors[name].to(zeros.device))
