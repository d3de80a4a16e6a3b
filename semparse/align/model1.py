"""IBM Model 1 (Brown et al. 1993): how likely each word is to express each symbol of a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semparse.align.l0_prior import L0Prior, Rows
from semparse.errors import SettingsError

NULL = ""
"""The word that unexpressed symbols align to."""

Table = dict[tuple[str, str], float]
"""t(symbol | word), keyed by (word, symbol)."""


@dataclass
class AlignmentSettings:
    iterations: int = 5
    l0_prior: bool = False
    """Favour a sparse table, by MAP-EM with a smoothed l0 prior."""
    alpha: float = 10.0
    """The strength of the prior."""
    beta: float = 0.05
    """The smaller it is, the closer the prior comes to counting the entries that are not zero."""


def translation_table(
    pairs: Sequence[tuple[Sequence[str], Sequence[str]]], settings: AlignmentSettings
) -> Table:
    """Fit t(symbol | word) to (words, symbols) pairs by EM from a uniform start."""
    if not (settings.iterations >= 1 and 0 <= settings.alpha < np.inf and settings.beta > 0):
        raise SettingsError("alignment needs iterations of at least 1, alpha of at least 0 and beta above 0")
    cells: dict[tuple[str, str], int] = {}
    links: list[int] = []
    fan_ins = []
    for words, symbols in pairs:
        for symbol in symbols:
            links.extend([cells.setdefault((word, symbol), len(cells)) for word in (NULL, *words)])
            fan_ins.append(len(words) + 1)
    if not cells:
        return {}
    _, cell_word, sizes = np.unique([word for word, _ in cells], return_inverse=True, return_counts=True)
    # Renumber the cells so that each word's are adjacent.
    place = np.argsort(np.argsort(cell_word, kind="stable"))
    rows, link_cell = Rows.of(sizes), place[links]
    link_symbol = np.repeat(np.arange(len(fan_ins)), fan_ins)

    table = np.ones(len(cells))
    for iteration in range(settings.iterations):
        weights = table[link_cell]
        shares = weights / np.bincount(link_symbol, weights)[link_symbol]
        counts = np.bincount(link_cell, shares).astype(np.float64)
        if settings.l0_prior and iteration > 0:  # the first pass has no prior, as in Vaswani et al. 2012
            table = L0Prior(settings.alpha, settings.beta).maximise(table, counts, rows)
        else:
            table = counts / rows.spread(rows.sum(counts))
    return dict(zip(cells, table[place].tolist(), strict=True))
