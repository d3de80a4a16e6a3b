"""The scores that no sentence affects: of patterns, roots and parent-child pairs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from semparse.hybrid.chart.candidates import Candidates
from semparse.hybrid.chart.semiring import ZERO
from semparse.hybrid.features.scorer import Features
from semparse.hybrid.grammar.symbols import slot_layout


class Structure(NamedTuple):
    """The `Potentials` of these names, with what the grammar forbids at ZERO."""

    patterns: Tensor
    roots: Tensor
    edges: Tensor


class StructureScores:
    """Valid while the weights stand still."""

    def __init__(self, features: Features, sparing: bool) -> None:
        """If `sparing`, score only the symbols that are asked for: less work if they are few."""
        self.features, self.sparing = features, sparing
        self._whole: Structure | None = None

    def of(self, candidates: Candidates) -> Structure:
        if not candidates.is_whole:
            return self._gather(candidates)
        self._whole = self._whole or self._gather(candidates)
        return self._whole

    def _gather(self, candidates: Candidates) -> Structure:
        grammar, tensor = self.features.grammar, self.features.tensor
        symbols, choices = candidates.symbols, candidates.choices
        owners, positions = slot_layout(candidates.unary, candidates.binary)
        positions = positions[:, None]

        if self.sparing and not candidates.is_whole:
            used, rows = np.unique(symbols, return_inverse=True)
            scores, rows = self._scores(used), rows.reshape(symbols.shape)
        else:
            scores, rows = self._all_scores, symbols

        def masked(site: str, allowed: NDArray[np.bool_], *place: NDArray[np.int64]) -> Tensor:
            found = scores[site][tuple(map(tensor, place))] if site in scores else 0.0
            return torch.where(tensor(allowed), found, ZERO)

        fits = grammar.wanted_types[symbols[owners], positions] == grammar.types[candidates.children(symbols)]
        return Structure(
            masked("pattern", grammar.patterns[symbols], rows).permute(2, 0, 1).contiguous(),
            masked("root", candidates.roots[..., None], rows)[..., 0],
            masked(
                "child",
                fits if choices is None else fits & (choices >= 0),
                rows[owners],
                positions,
                candidates.children(rows),
            ),
        )

    @cached_property
    def _all_scores(self) -> dict[str, Tensor]:
        return self.features.score(self.features.structure_rows)

    def _scores(self, symbols: NDArray[np.int64]) -> dict[str, Tensor]:
        rows = self.features.structure_rows
        if "child" in rows:
            rows = rows | {"child": rows["child"][:, symbols]}
        return self.features.score(rows, symbols=symbols)
