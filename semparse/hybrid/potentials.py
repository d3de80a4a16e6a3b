"""The local scores of a batch, for the whole grammar and then for any set of candidates."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from semparse.hybrid.candidates import Candidates
from semparse.hybrid.chart import FIRST_SWAPPED, PATTERNS, Potentials
from semparse.hybrid.features import Features, Rows
from semparse.hybrid.grammar import slot_layout
from semparse.hybrid.lexicon import Reading
from semparse.hybrid.semiring import ZERO


class StructureScores:
    """The scores that no sentence affects, with what the grammar forbids at ZERO."""

    def __init__(self, features: Features, rows: Rows) -> None:
        grammar, scores = features.grammar, features.score(rows)
        count = len(grammar.symbols)

        def masked(site: str, allowed: np.ndarray) -> Tensor:
            return torch.where(features.tensor(allowed), scores.get(site, 0.0), ZERO)

        patterns = np.ones((count, len(PATTERNS)), bool)
        patterns[[symbol.in_order for symbol in grammar.symbols], FIRST_SWAPPED:] = False
        accepts = np.zeros((count, 2, count), bool)
        accepts[grammar.owners, grammar.positions] = grammar.accepts.T
        self.patterns = masked("pattern", patterns).T  # [21, symbols]
        self.roots = masked("root", grammar.is_root[:, None])[:, 0]
        self.edges = masked("child", accepts)  # [parents, positions, children]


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
        zeros = structure.roots.new_zeros(len(structure.roots), self.lengths.max(), len(readings))

        self.words = pad(scores.get("word", zeros).cumsum(1), (0, 0, 1, 0))
        spanned = self.words + pad(scores["span"].cumsum(1), (0, 0, 1, 0)) if "span" in scores else self.words
        self.starts = scores.get("start", zeros) - spanned[:, :-1]
        self.ends = scores.get("end", zeros) + spanned[:, 1:]
        if "sentence" in scores:
            self.starts = self.starts + scores["sentence"].sum(1, keepdim=True)
        mentions = sum(len(reading.mentions) for reading in readings)
        # The extra column is for NO_MENTION.
        self.mentions = pad(scores.get("mention", zeros.new_zeros(len(zeros), mentions)), (0, 1))
        self.contexts = None
        if features.has_contexts:
            absent = zeros[..., None].expand(-1, -1, -1, len(zeros))
            self.contexts = [scores.get(site, absent) for site in ("before", "after")]

    def potentials(self, candidates: Candidates) -> Potentials:
        tensor, structure = self.features.tensor, self.structure
        (_, tokens, batch), symbols = self.starts.shape, candidates.symbols
        first_leaf = candidates.unary + candidates.binary
        owners, positions = slot_layout(candidates.unary, candidates.binary)

        def pick(table: Tensor, rows: np.ndarray) -> Tensor:
            if rows.shape[1] == 1:
                return table.index_select(0, tensor(rows[:, 0]))
            return table.gather(0, tensor(rows)[:, None].expand(-1, table.shape[1], -1))

        def mask(allowed: np.ndarray) -> Tensor:
            return tensor(np.where(allowed, 0, ZERO).astype(np.float32))

        children, choices = symbols[:, None], candidates.choices
        if choices is not None:
            children = symbols[choices, np.arange(batch)]
        parents, below = tensor(symbols[owners]), tensor(children)
        edges = structure.edges[parents, tensor(positions[:, None]), below]
        contexts = None
        if self.contexts:
            token, sentence = tensor(np.arange(tokens)[:, None]), tensor(np.arange(batch))
            before, after = (
                table[parents[:, None], token, sentence, below[:, :, None]] for table in self.contexts
            )
            contexts = (before, after)

        patterns = structure.patterns[:, tensor(symbols)]
        sentences, rows, starts, ends, mentions = candidates.places.T
        placed = np.broadcast_to(symbols, (len(symbols), batch))[rows, sentences]
        leaves = mask(~candidates.pinned[first_leaf:, None]).expand(tokens, -1, tokens, batch)
        where = np.stack([ends - starts - 1, rows - first_leaf, starts, sentences])
        leaves = leaves.contiguous().index_put(
            tuple(tensor(where)), self.mentions[tensor(placed), tensor(mentions.copy())]
        )
        return Potentials(
            unary=candidates.unary,
            binary=candidates.binary,
            rounds=self.features.settings.wordless_rounds,
            lengths=tensor(self.lengths),
            starts=pick(self.starts, symbols) + mask(candidates.alive[:, None]),
            ends=pick(self.ends, symbols),
            words=pick(self.words, symbols[owners]),
            leaves=leaves + patterns[0, first_leaf:, None],
            patterns=patterns,
            roots=structure.roots[tensor(symbols)] + mask(candidates.roots),
            edges=edges if choices is None else edges + mask(choices >= 0),
            choices=None if choices is None else tensor(np.maximum(choices, 0)),
            contexts=contexts,
        )
