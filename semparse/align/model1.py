"""IBM Model 1 (Brown et al. 1993): how likely each word is to express each symbol of a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

NULL = ""
"""The word that unexpressed symbols align to."""

Table = dict[tuple[str, str], float]
"""t(symbol | word), keyed by (word, symbol)."""


@dataclass
class AlignmentSettings:
    iterations: int = 5


def translation_table(
    pairs: Sequence[tuple[Sequence[str], Sequence[str]]], settings: AlignmentSettings
) -> Table:
    """Fit t(symbol | word) to (words, symbols) pairs by EM from a uniform start."""
    cells: dict[tuple[str, str], int] = {}
    links: list[int] = []
    fan_ins = []
    for words, symbols in pairs:
        for symbol in symbols:
            links.extend([cells.setdefault((word, symbol), len(cells)) for word in (NULL, *words)])
            fan_ins.append(len(words) + 1)
    link_cell = np.array(links, dtype=np.int64)
    link_symbol = np.repeat(np.arange(len(fan_ins)), fan_ins)
    cell_word = np.unique([word for word, _ in cells], return_inverse=True)[1]

    table = np.ones(len(cells))
    for _ in range(settings.iterations):
        weights = table[link_cell]
        counts = np.bincount(link_cell, weights / np.bincount(link_symbol, weights)[link_symbol])
        table = counts / np.bincount(cell_word, counts)[cell_word]
    return dict(zip(cells, table.tolist(), strict=True))
