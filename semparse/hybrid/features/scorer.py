"""From observations to rows of the head, and from rows to a score for every symbol."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag

from semparse.hybrid.features.templates import (
    PARTS,
    TEMPLATES,
    TOKEN_SITES,
    Child,
    Neighbour,
    Token,
    choose,
    matches_of,
    production,
    tokens_of,
)
from semparse.hybrid.grammar.lexicon import Reading
from semparse.hybrid.grammar.patterns import PATTERNS
from semparse.hybrid.grammar.symbols import Grammar, Symbol
from semparse.hybrid.settings import HybridSettings
from semparse.scoring.encoder import Encoder
from semparse.scoring.head import Head

RELEVANCE = "relevance"
"""The template of EXT's vectors, which no learner updates."""
_ENCODED_SITES = ("word", "start", "end")
_RARE_SHARE = 0.02
_STRUCTURE_SHARE = 0.06

Rows = dict[str, NDArray[np.int64]]
"""For each site in use, [observations..., templates]: the head's row for each, or 0."""


class Features:
    """The chosen templates, bound to a grammar and a head."""

    def __init__(self, settings: HybridSettings, grammar: Grammar, head: Head | None = None) -> None:
        self.settings, self.grammar = settings, grammar
        rates = choose(settings.features, settings.parts)
        self.sites: dict[str, list[str]] = {}
        for name in rates:
            self.sites.setdefault(TEMPLATES[name].site, []).append(name)

        self.encoded = [site for site in _ENCODED_SITES if settings.encoder.name and site in self.sites]
        for site in self.encoded:
            rates[f"encoder_{site}"] = dict.fromkeys(settings.parts, settings.encoder.rate)
        if settings.selection.enabled:
            rates[RELEVANCE] = {"production": 0.0}
        kinds = [kind for kind in PARTS if any(kind in parts for parts in rates.values())]
        parts = [
            list(dict.fromkeys((kind, value) for kind in kinds for value in PARTS[kind](symbol)))
            for symbol in grammar.symbols
        ]
        columns = {part: index for index, part in enumerate(sorted(set(chain(*parts))))}
        self.head = head or Head(
            [f"{kind} {value}" for kind, value in columns],
            {name: [by_kind.get(kind, 0.0) for kind, _ in columns] for name, by_kind in rates.items()},
        )
        if self.encoded and not self.head.encoder:
            self.head.encoder = Encoder(settings.encoder)
        self.columns = np.full((len(parts), max(map(len, parts))), -1)
        for row, symbol_parts in zip(self.columns, parts, strict=True):
            row[: len(symbol_parts)] = [columns[part] for part in symbol_parts]
        self._all_parts = _bags(self.columns)

    def learn_rows(
        self, examples: Sequence[tuple[Reading, Sequence[Symbol]]], doubtful: set[tuple[str, ...]]
    ) -> None:
        """Give a row to each feature of the grammar, and of these sentences with their gold symbols."""
        counts: Counter[str] = Counter()
        for reading, symbols in examples:
            tokens = tokens_of([reading], self.settings.hide_names)
            children = list(map(production, symbols)) if self.has_contexts else []
            pairs = [Neighbour(token.word, child) for token in tokens for child in children]
            observed: dict[str, Sequence[object]] = {
                "mention": matches_of(reading, doubtful),
                "before": pairs,
                "after": pairs,
            }
            counts.update(self._names(observed | dict.fromkeys(TOKEN_SITES, tokens)))
        structure = list(dict.fromkeys(self._names(self._structure())))
        self.head.grow(structure + list(counts))
        # Like an inverse document frequency: or the commonest words take up most of every update.
        shares = torch.tensor(
            [_STRUCTURE_SHARE] * len(structure) + [count / len(examples) for count in counts.values()]
        )
        self.head.row_rates[1:] = (1 + shares / _RARE_SHARE) ** -self.settings.damping
        if encoder := self.head.encoder:
            self.head.grow(
                [f"encoder_{site}={index}" for site in self.encoded for index in range(encoder.size)]
            )

    @property
    def has_contexts(self) -> bool:
        return "before" in self.sites or "after" in self.sites

    @cached_property
    def structure_rows(self) -> Rows:
        """Rows for `pattern` [21], `root` [1] and `child` [2, symbols]."""
        rows = self._lookup(self._structure())
        if "child" in rows:
            rows["child"] = rows["child"].reshape(2, len(self.grammar.symbols), -1)
        return rows

    def sentence_rows(self, readings: Sequence[Reading], doubtful: set[tuple[str, ...]]) -> Rows:
        """Rows for token sites [tokens, batch], `mention` [mentions], contexts [tokens, batch, symbols]."""
        numbers: dict[Token, int] = {}
        order = [
            numbers.setdefault(token, len(numbers)) for token in tokens_of(readings, self.settings.hide_names)
        ]
        tokens = list(numbers)
        observed: dict[str, Sequence[object]] = dict.fromkeys(TOKEN_SITES, tokens)
        observed["mention"] = [match for reading in readings for match in matches_of(reading, doubtful)]
        if self.has_contexts:
            children = self._productions
            observed["before"] = [Neighbour(token.previous, child) for token in tokens for child in children]
            observed["after"] = [Neighbour(token.next, child) for token in tokens for child in children]
        rows = self._lookup(observed)

        lengths = np.array([len(reading.words) for reading in readings])
        present = np.arange(lengths.max()) < lengths[:, None]
        for site in [site for site in rows if site != "mention"]:
            flat = (
                rows[site]
                if site in TOKEN_SITES
                else rows[site].reshape(len(tokens), -1, len(self.sites[site]))
            )
            rows[site] = np.zeros((*present.T.shape, *flat.shape[1:]), np.int64)
            rows[site].swapaxes(0, 1)[present] = flat[order]
        return rows

    def score(
        self, rows: Rows, states: Tensor | None = None, symbols: NDArray[np.int64] | None = None
    ) -> dict[str, Tensor]:
        """Score the observations against these symbols, or all: [symbols, observations...] by site."""
        if not rows:
            return {}
        shapes = [table.shape[:-1] for table in rows.values()]
        counts = [table.size // table.shape[-1] for table in rows.values()]
        sizes = np.repeat([table.shape[-1] for table in rows.values()], counts)
        flat = np.concatenate([table.ravel() for table in rows.values()])
        by_part = self.head(self.tensor(flat), self.tensor(sizes.cumsum() - sizes))
        if states is not None:
            by_site = dict(zip(rows, by_part.split(counts), strict=True))
            for site in self.encoded:
                by_site[site] = by_site[site] + self.head.dense(f"encoder_{site}", states.flatten(0, 1))
            by_part = torch.cat(list(by_site.values()))
        columns, offsets = self._all_parts if symbols is None else _bags(self.columns[symbols])
        table = by_part.T.contiguous() if symbols is None else by_part.T  # a copy pays if all of it is read
        by_symbol = embedding_bag(self.tensor(columns), table, self.tensor(offsets), mode="sum")
        return {
            site: scores.view(len(by_symbol), *shape)
            for site, scores, shape in zip(rows, by_symbol.split(counts, 1), shapes, strict=True)
        }

    def indices(self, rows: NDArray[np.int64], symbols: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the flat index of each weight that pairs a row with a part of its symbol."""
        columns = self.columns[symbols]
        return np.asarray((rows[:, None] * self.head.width + columns)[(columns >= 0) & (rows[:, None] > 0)])

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.head.device, non_blocking=True)

    @cached_property
    def _productions(self) -> list[str]:
        return list(map(production, self.grammar.symbols))

    def _structure(self) -> dict[str, Sequence[object]]:
        children = [Child(position, symbol) for position in (0, 1) for symbol in self.grammar.symbols]
        return {"pattern": PATTERNS, "root": [None], "child": children}

    def _names(self, observed: Mapping[str, Sequence[object]]) -> list[str]:
        return [
            f"{name}={value}"
            for site, observations in observed.items()
            for name in self.sites.get(site, ())
            for value in map(TEMPLATES[name].observe, observations)
            if value is not None
        ]

    def _lookup(self, observed: Mapping[str, Sequence[object]]) -> Rows:
        row = self.head.rows.get
        return {
            site: np.array(
                [
                    [
                        0 if value is None else row(f"{name}={value}", 0)
                        for value in map(TEMPLATES[name].observe, observations)
                    ]
                    for name in self.sites[site]
                ],
                np.int64,
            ).T
            for site, observations in observed.items()
            if site in self.sites
        }


def _bags(padded: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Turn rows that are padded with -1 into the flat entries and offsets that an embedding bag takes."""
    sizes = (padded >= 0).sum(1)
    return padded[padded >= 0], sizes.cumsum() - sizes
