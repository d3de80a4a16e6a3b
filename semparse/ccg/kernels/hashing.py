"""Hashing, and a hash table that compiled loops can read."""

from collections.abc import Sequence

import numpy as np

from semparse.ccg.kernels.compiling import Array, compiled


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
