"""A stand-in for CUDA on the CPU. It keeps CUDA's rules about where tensors are, and none of its kernels."""

from contextlib import nullcontext

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

CUDA = torch.device("cuda", 0)
_TAKE_HOST_INDICES = {"__getitem__", "__setitem__"}
_CROSS_DEVICES = {"copy_", "_has_compatible_shallow_copy_type", "__set__"}


def cuda_or_stand_in(monkeypatch):
    if torch.cuda.is_available():
        return nullcontext()
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device: (1 << 30, 1 << 30))
    for name in ("memory_reserved", "memory_allocated"):
        monkeypatch.setattr(torch.cuda, name, lambda device: 0)
    return PretendCuda()


class PretendCuda(TorchFunctionMode):
    """Marks the memory that would be on the GPU, and refuses what CUDA would refuse."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, dict(kwargs or {})
        tensors = _tensors((args, kwargs))
        on_gpu = any(map(_is_marked, tensors))
        if name == "__get__" and function.__self__.__name__ == "device" and on_gpu:
            return CUDA
        if name in ("to", "cpu"):
            return _moved(function, *args, **kwargs)
        if name in ("numpy", "__array__") and on_gpu and not kwargs.get("force"):
            raise TypeError("can't convert a cuda tensor to numpy")
        if name in _CROSS_DEVICES:
            return function(*args, **kwargs)
        if name in _TAKE_HOST_INDICES and _is_marked(args[0]):
            tensors = []  # and a slice may be assigned from the host
        if on_gpu and any(tensor.dim() and not _is_marked(tensor) for tensor in tensors):
            raise RuntimeError(f"{name} expected all tensors to be on the same device")
        if kwargs.get("device") is not None:
            on_gpu = torch.device(kwargs["device"]).type == "cuda"
            kwargs["device"] = "cpu" if on_gpu else kwargs["device"]
        result = function(*args, **kwargs)
        for tensor in _tensors(result) if on_gpu else ():
            _mark(tensor)
        return result


def _moved(function, tensor, *args, **kwargs):
    device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs) if function.__name__ == "to" else (None, None)
    if device and device.type == "meta":
        return function(tensor, *args, **kwargs)
    to_gpu = device.type == "cuda" if device else function.__name__ == "to" and _is_marked(tensor)
    moved = tensor.to(dtype or tensor.dtype, copy=to_gpu != _is_marked(tensor))
    if to_gpu:
        _mark(moved)
    return moved


def _tensors(values):
    return [value for value in tree_leaves(values) if isinstance(value, torch.Tensor)]


def _memory(tensor):
    return tensor if tensor.is_sparse else tensor.untyped_storage()


def _mark(tensor):
    _memory(tensor).on_pretend_gpu = True


def _is_marked(tensor):
    return hasattr(_memory(tensor), "on_pretend_gpu")
