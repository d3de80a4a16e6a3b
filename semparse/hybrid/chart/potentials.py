"""The local scores of a batch, for the whole grammar and then for any set of candidates."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from semparse.hybrid.chart.candidates import Candidates
from semparse.hybrid.chart.inside import Potentials
from semparse.hybrid.chart.semiring import ZERO
from semparse.hybrid.chart.structure import StructureScores
from semparse.hybrid.features.scorer import Features, Rows
from semparse.hybrid.grammar.lexicon import Reading
from semparse.hybrid.grammar.symbols import slot_layout

_ALLOWED, _FORBIDDEN = np.float32(0), np.float32(ZERO)


class BatchScores:
    """Every symbol's scores on a batch of sentences."""

    def __init__(
        self,
        features: Features,
        structure: StructureScores,
        readings: Sequence[Reading],
        rows: Rows,
        states: Tensor | None,
    ) -> None:
        self.features, self.structure = features, structure
        self.lengths = np.array([len(reading.words) for reading in readings])
        scores = features.score(rows, states)
        shape = (len(features.grammar.symbols), self.lengths.max(), len(readings))
        zeros = torch.zeros(shape, device=features.head.device)

        self.words = pad(scores.get("word", zeros).cumsum(1), (0, 0, 1, 0))
        spanned = self.words + pad(scores["span"].cumsum(1), (0, 0, 1, 0)) if "span" in scores else self.words
        self.starts = scores.get("start", zeros) - spanned[:, :-1]
        self.ends = scores.get("end", zeros) + spanned[:, 1:]
        if "sentence" in scores:
            self.starts = self.starts + scores["sentence"].sum(1, keepdim=True)
        self.mentions = scores.get("mention")
        self.contexts = None
        if features.has_contexts:
            absent = zeros[..., None].expand(-1, -1, -1, len(zeros))
            self.contexts = [scores.get(site, absent) for site in ("before", "after")]

    def potentials(self, candidates: Candidates) -> Potentials:
        tensor, symbols = self.features.tensor, candidates.symbols
        owners, _ = slot_layout(candidates.unary, candidates.binary)
        patterns, roots, edges = self.structure.of(candidates)

        def pick(table: Tensor, rows: np.ndarray) -> Tensor:
            if rows.shape[1] == 1:
                return table.index_select(0, tensor(rows[:, 0]))
            return table.gather(0, tensor(rows)[:, None].expand(-1, table.shape[1], -1))

        starts, ends = self.starts, self.ends
        if not candidates.is_whole:
            starts = pick(starts, symbols) + self._mask(candidates.alive[:, None])
            ends = pick(ends, symbols)
        widths = np.arange(1, starts.shape[1] + 1)[:, None, None]
        return Potentials(
            candidates.unary,
            candidates.binary,
            self.features.settings.wordless_rounds,
            starts,
            ends,
            pick(self.words, symbols[owners]),
            self._leaves(candidates) + patterns[0, candidates.unary + candidates.binary :, None],
            self._mask(widths == self.lengths),
            patterns,
            roots,
            edges,
            None if candidates.choices is None else tensor(np.maximum(candidates.choices, 0)),
            *self._contexts(candidates),
        )

    def _leaves(self, candidates: Candidates) -> Tensor:
        """A pinned leaf stands only at its places, with the score of the mention there."""
        tensor, (_, tokens, batch) = self.features.tensor, self.starts.shape
        first = candidates.unary + candidates.binary
        free = self._mask(~candidates.pinned[first:, None]).expand(tokens, -1, tokens, batch)
        sentences, rows, starts, ends, mentions = candidates.places.T
        where = tensor(np.array([ends - starts - 1, rows - first, starts, sentences])).unbind()
        if self.mentions is None:
            return free.index_put(where, free.new_zeros(()))
        symbols = candidates.symbols[rows, sentences % candidates.symbols.shape[1]]
        # The extra column is for NO_MENTION.
        return free.index_put(
            where, pad(self.mentions, (0, 1))[tensor(np.array([symbols, mentions])).unbind()]
        )

    def _contexts(self, candidates: Candidates) -> tuple[Tensor | None, Tensor | None]:
        if not self.contexts:
            return None, None
        tensor, (_, tokens, batch) = self.features.tensor, self.starts.shape
        parents = candidates.symbols[slot_layout(candidates.unary, candidates.binary)[0]]
        if candidates.is_whole:
            before, after = (table[tensor(parents[:, 0])].permute(3, 0, 1, 2) for table in self.contexts)
        else:
            children = candidates.children(candidates.symbols)
            place = (parents[:, None], np.arange(tokens)[:, None], np.arange(batch), children[:, :, None])
            before, after = (table[tuple(map(tensor, place))] for table in self.contexts)
        return before, after

    def _mask(self, allowed: np.ndarray) -> Tensor:
        return self.features.tensor(np.where(allowed, _ALLOWED, _FORBIDDEN))
