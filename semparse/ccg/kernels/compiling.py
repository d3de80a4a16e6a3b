"""Compiling loops with Numba, and the arrays of records that they work on."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast
from zlib import crc32

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


integer = cast(Callable[[Any], int], np.int64)
"""Widens a record's field, so that each function is compiled for one type of argument only."""


_SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
_VERSION = crc32(b"".join(path.read_bytes() for path in _SOURCES))


def compiled(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Compile a function that allocates nothing, and cache it until any file of the package changes."""
    # Numba names a cache file after its function, and misses edits to the other files that it calls into.
    function.__qualname__ += f"_{_VERSION:08x}"
    # `_nrt` is Numba's private switch for counting references to arrays. With it, parsing is 3 times slower.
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
