"""The geometry of the report's line charts."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Point = tuple[float, float]
LEFT, RIGHT, TOP, BOTTOM = 42, 326, 10, 170
"""The edges of the plot, within a picture of 340 by 210."""
_MOST_POINTS = 150


class Chart(NamedTuple):
    """Everything in the picture's own coordinates."""

    lines: dict[str, list[Point]]
    across: list[tuple[float, str]]
    """The position and label of each tick."""
    up: list[tuple[float, str]]


def chart(lines: Mapping[str, Sequence[Point]], labels: Sequence[str] = (), from_zero: bool = False) -> Chart:
    """Scale lines to fit. With `labels`, the points stand at 0, 1, 2... and these name them."""
    points = [point for line in lines.values() for point in line if math.isfinite(point[1])] or [(0, 0)]
    across = list(range(len(labels))) if labels else _ticks([point[0] for point in points], least_step=1)
    up = _ticks([point[1] for point in points] + [0.0] * from_zero)

    def horizontal(value: float) -> float:
        return _scaled(value, across, LEFT, RIGHT)

    def vertical(value: float) -> float:
        return _scaled(value, up, BOTTOM, TOP)

    return Chart(
        {
            name: [(horizontal(at), vertical(value)) for at, value in _thinned(line) if math.isfinite(value)]
            for name, line in lines.items()
        },
        [(horizontal(tick), labels[int(tick)] if labels else f"{tick:g}") for tick in across],
        [(vertical(tick), f"{tick:g}") for tick in up],
    )


def _thinned(line: Sequence[Point]) -> Sequence[Point]:
    return line[:: -(1 + len(line) // _MOST_POINTS)][::-1]  # from the end, which is the point that matters


def _scaled(value: float, ticks: Sequence[float], start: float, end: float) -> float:
    share = (value - ticks[0]) / (ticks[-1] - ticks[0]) if len(ticks) > 1 else 0.5
    return round(start + share * (end - start), 1)


def _ticks(values: Sequence[float], least_step: float = 1e-6) -> Sequence[float]:
    """Round numbers that enclose the values."""
    low, high = min(values), max(values)
    rough = max((high - low) / 5, least_step) if high > low else 1
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]
