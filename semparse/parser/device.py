"""Fitting the work to the hardware."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch

from semparse.data.tokens import Sentence
from semparse.errors import SettingsError
from semparse.scoring.forest import Model

_CPU_TOKENS, _CPU_BYTES = 1 << 10, 1 << 28
_GPU_TOKENS = 1 << 16
_TYPICAL_LENGTH = 12


def resolve_device(name: str) -> torch.device:
    kind, _, index = name.partition(":")
    if kind not in ("cpu", "cuda") or not (index or "0").isdigit():
        raise SettingsError(f"device is {name!r}, but must be cpu, cuda or cuda:N")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise SettingsError(f"device is {name!r}, but PyTorch finds no such GPU here; use device=cpu")
    return torch.device(name)


@contextmanager
def one_thread() -> Iterator[None]:
    """A chart's tensors are too small to share out: more threads cost time, and change the rounding."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def batches(sentences: Sequence[Sentence], model: Model) -> Iterator[list[int]]:
    """Group sentences of similar length: few enough for a CPU's cache, or for half of a GPU's free memory."""
    most, memory, device = _CPU_TOKENS, _CPU_BYTES, model.head.device
    if device.type == "cuda":
        cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        most, memory = _GPU_TOKENS, (torch.cuda.mem_get_info(device)[0] + cached) // 2
    most = min(most, memory // model.token_bytes)
    batch: list[int] = []
    for length, index in sorted((len(sentence.tokens), index) for index, sentence in enumerate(sentences)):
        # In a longer sentence, the number of spans is what counts.
        if batch and (len(batch) + 1) * length * max(1, length / _TYPICAL_LENGTH) > most:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
