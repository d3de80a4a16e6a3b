"""Building blocks of the compiled loops: tables of records, hashing and a heap."""

from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


integer = cast(Callable[[Any], int], np.int64)
"""Widens a record's field, so that each function is compiled for one type of argument only."""


def compiled(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Compile a function that allocates nothing, so that passing arrays costs no reference counting."""
    return cast(Callable[_Arguments, _Result], njit(cache=True, _nrt=False)(function))  # type: ignore[call-overload]


def record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


class Table:
    """An array that grows at the end. Rows past `size` are spare."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self.rows: Array = np.zeros(64, dtype)
        self.size = 0

    def extend(self, rows: Array | list[Any]) -> None:
        end = self.size + len(rows)
        if end > len(self.rows):
            self.rows = np.concatenate([self.rows, np.zeros(end, self.rows.dtype)])
        self.rows[self.size : end] = rows
        self.size = end


@compiled
def mix(value: int) -> int:
    """Scramble 64 bits, in the manner of SplitMix64. Products wrap around."""
    value = (value ^ (value >> 30 & 0x3FFFFFFFF)) * 0x3F58476D1CE4E5B9 + 0x1E3779B97F4A7C15
    value = (value ^ (value >> 27 & 0x1FFFFFFFFF)) * 0x14D049BB133111EB
    return value ^ (value >> 31 & 0x1FFFFFFFF)


@compiled
def find(slots: Array, key: int) -> int:
    """Return where a nonzero key is or belongs, in a table of (key, value) whose size is a power of two."""
    slot = (key * 0x1E3779B97F4A7C15 ^ key >> 22) * 0x3F58476D1CE4E5B9 >> 32 & len(slots) - 1
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = slot + 1 & len(slots) - 1
    return slot


@compiled
def look_up(slots: Array, key: int) -> int:
    return int(slots[find(slots, key), 1])


@compiled
def _look_up_all(slots: Array, keys: Array, numbers: Array) -> None:
    for index in range(len(keys)):
        numbers[index] = look_up(slots, keys[index])


@compiled
def _insert_all(slots: Array, keys: Array, first: int) -> None:
    for index in range(len(keys)):
        slot = find(slots, keys[index])
        slots[slot, 0], slots[slot, 1] = keys[index], first + index


def numbers(slots: Array, keys: Array) -> Array:
    found = np.empty(len(keys), np.int64)
    _look_up_all(slots, keys, found)
    return found


class Index:
    """Numbers nonzero keys from 1, in a table that compiled loops can read. Any other key has number 0."""

    def __init__(self) -> None:
        self.keys: list[int] = []
        self.slots: Array = np.zeros((64, 2), np.int64)

    def numbers(self, keys: Array) -> Array:
        return numbers(self.slots, keys)

    def extend(self, keys: Sequence[int]) -> None:
        first = len(self.keys) + 1
        self.keys += keys
        if 2 * len(self.keys) > len(self.slots):
            self.slots = np.zeros((1 << (3 * len(self.keys)).bit_length(), 2), np.int64)
            keys, first = self.keys, 1
        _insert_all(self.slots, np.array(keys, np.int64), first)


CANDIDATE = record(priority="f8", left="i4", right="i4", last="i4", rule="i4")


@compiled
def push(heap: Array, priority: float, left: int, right: int, last: int, rule: int) -> None:
    """Add a CANDIDATE to a max-heap. Row 0 holds the size, in `last`."""
    heap[0]["last"] += 1
    place = heap[0]["last"]
    while place > 1 and heap[place // 2]["priority"] < priority:
        heap[place] = heap[place // 2]
        place //= 2
    entry = heap[place]
    entry["priority"], entry["left"], entry["right"] = priority, left, right
    entry["last"], entry["rule"] = last, rule


@compiled
def pop(heap: Array) -> tuple[float, int, int, int, int]:
    top = heap[1]
    best = (
        top["priority"],
        integer(top["left"]),
        integer(top["right"]),
        integer(top["last"]),
        integer(top["rule"]),
    )
    size = heap[0]["last"] - 1
    heap[0]["last"] = size
    place = 1
    while 2 * place <= size:
        child = 2 * place
        if child < size and heap[child + 1]["priority"] > heap[child]["priority"]:
            child += 1
        if heap[child]["priority"] <= heap[size + 1]["priority"]:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = heap[size + 1]
    return best
