"""Fitting the work to the hardware."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch

from semparse.errors import SettingsError

_CPU_TOKENS = 512
_GPU_BYTES_PER_TOKEN = 1 << 21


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


def batches(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """Group sentences of similar length: few enough to fit a CPU's cache, or a share of a GPU's memory."""
    tokens = _CPU_TOKENS
    if device.type == "cuda":
        tokens = torch.cuda.mem_get_info(device)[0] // _GPU_BYTES_PER_TOKEN
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        # Past a dozen tokens, the number of spans is what counts.
        if batch and (len(batch) + 1) * lengths[index] * max(1, lengths[index] / 12) > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
