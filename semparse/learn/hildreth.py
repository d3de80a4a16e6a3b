"""Hildreth's algorithm (1957) for the quadratic programme of a MIRA update."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray


@njit(cache=True)
def hildreth(gram: NDArray[np.float64], shortfalls: NDArray[np.float64], cap: float) -> Any:
    """Maximise `shortfalls @ a - a @ gram @ a / 2` over multipliers `0 <= a <= cap`, one at a time."""
    multipliers = np.zeros(len(shortfalls))
    slopes = shortfalls.copy()
    for _ in range(10_000):
        largest = 0.0
        for index in range(len(slopes)):
            if gram[index, index] > 1e-12:
                moved = min(cap, max(0.0, multipliers[index] + slopes[index] / gram[index, index]))
                step = moved - multipliers[index]
                multipliers[index] = moved
                for other in range(len(slopes)):
                    slopes[other] -= step * gram[index, other]
                largest = max(largest, abs(step) * gram[index, index])
        if largest < 1e-7:
            break
    return multipliers
