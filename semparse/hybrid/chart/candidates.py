"""The symbols that each sentence of a batch may use, laid out for the chart."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.hybrid.grammar.lexicon import Reading
from semparse.hybrid.grammar.symbols import Grammar, slot_layout

ANYWHERE, NO_MENTION = None, -1


class Candidates(NamedTuple):
    """A row is a place in the chart. An axis marked `batch?` has size 1 if all sentences share it."""

    unary: int
    binary: int
    symbols: NDArray[np.int64]  # [rows, batch?]
    alive: NDArray[np.bool_]  # [rows, batch?]: False for padding
    roots: NDArray[np.bool_]  # [rows, batch?]
    pinned: NDArray[np.bool_]  # [rows, batch?]: leaves that stand only at their `places`
    places: NDArray[np.int64]
    """[places, 5]: sentence, row, start, end, and the mention's number in the batch or NO_MENTION."""
    choices: NDArray[np.int64] | None = None
    """[choices, slots, batch]: the rows that may fill each slot, padded with -1. None leaves it to types."""
    is_whole: bool = False
    """Every symbol of the grammar is here, in its own row."""

    def children(self, by_row: NDArray[np.int64]) -> NDArray[np.int64]:
        """Spread a table [rows, batch?] over the rows that may fill each slot: [choices, slots?, batch?]."""
        return by_row[:, None] if self.choices is None else by_row[self.choices, np.arange(by_row.shape[1])]


class Node(NamedTuple):
    """A symbol in one role within one meaning."""

    symbol: int
    children: tuple[list[int], ...] = ()
    """For each slot, the nodes that may fill it."""
    places: list[tuple[int, int, int]] | None = ANYWHERE
    """Start, end, and the mention's number in the sentence or NO_MENTION."""


class Derivations(NamedTuple):
    """Every way in which a grammar builds one meaning."""

    nodes: list[Node]
    roots: list[int]


def whole_grammar(grammar: Grammar, readings: Sequence[Reading], pinned: NDArray[np.bool_]) -> Candidates:
    mentions = [
        (sentence, mention) for sentence, reading in enumerate(readings) for mention in reading.mentions
    ]
    places = [
        (sentence, symbol, mention.start, mention.end, number)
        for number, (sentence, mention) in enumerate(mentions)
        for symbol in grammar.anchored.get((mention.group, mention.reading), ())
    ]
    symbols = np.arange(len(grammar.symbols))[:, None]
    return Candidates(
        grammar.unary,
        grammar.binary,
        symbols,
        symbols >= 0,
        grammar.is_root[:, None],
        pinned[:, None],
        _table(places),
        is_whole=True,
    )


def subset(whole: Candidates, keep: NDArray[np.bool_]) -> Candidates:
    """Keep some symbols [symbols, batch] of the whole grammar for each sentence."""
    bounds = [0, whole.unary, whole.unary + whole.binary, len(keep)]
    groups, sizes = [], []
    for start, stop in pairwise(bounds):
        sizes.append(int(keep[start:stop].sum(0).max(initial=stop == len(keep))))  # a chart needs a leaf
        groups.append(start + np.argsort(~keep[start:stop], axis=0, kind="stable")[: sizes[-1]])
    symbols = np.concatenate(groups)
    rows = np.zeros(keep.shape, np.int64)
    np.put_along_axis(rows, symbols, np.arange(len(symbols))[:, None], 0)
    places = whole.places[keep[whole.places[:, 1], whole.places[:, 0]]]
    places[:, 1] = rows[places[:, 1], places[:, 0]]
    alive = np.take_along_axis(keep, symbols, 0)
    return Candidates(
        sizes[0], sizes[1], symbols, alive, whole.roots[symbols, 0], whole.pinned[symbols, 0], places
    )


def of_meanings(readings: Sequence[Reading], golds: Sequence[Derivations]) -> Candidates:
    """Give each sentence the nodes of its own meaning, with only their own children."""
    by_arity = [
        [[n for n, node in enumerate(gold.nodes) if len(node.children) == arity] for arity in (1, 2, 0)]
        for gold in golds
    ]
    unary, binary, leaves = (max(len(groups[group]) for groups in by_arity) for group in range(3))
    shape = (unary + binary + max(leaves, 1), len(golds))
    symbols, alive, roots, pinned = np.zeros(shape, np.int64), *np.zeros((3, *shape), bool)
    most = max((len(slot) for gold in golds for node in gold.nodes for slot in node.children), default=1)
    choices = np.full((most, len(slot_layout(unary, binary)[0]), len(golds)), -1)
    places, mentions_before = [], 0

    for sentence, (gold, groups) in enumerate(zip(golds, by_arity, strict=True)):
        firsts = (0, unary, unary + binary)
        rows = {
            n: first + at for first, group in zip(firsts, groups, strict=True) for at, n in enumerate(group)
        }
        for number, node in enumerate(gold.nodes):
            row = rows[number]
            symbols[row, sentence], alive[row, sentence] = node.symbol, True
            for position, children in enumerate(node.children):
                for choice, child in enumerate(children):
                    choices[choice, row + position * binary, sentence] = rows[child]
            if node.places is not ANYWHERE:
                pinned[row, sentence] = True
                places += [
                    (
                        sentence,
                        row,
                        start,
                        end,
                        mention if mention == NO_MENTION else mentions_before + mention,
                    )
                    for start, end, mention in node.places
                ]
        for root in gold.roots:
            roots[rows[root], sentence] = True
        mentions_before += len(readings[sentence].mentions)
    return Candidates(unary, binary, symbols, alive, roots, pinned, _table(places), choices)


def _table(places: list[tuple[int, int, int, int, int]]) -> NDArray[np.int64]:
    return np.array(places, np.int64).reshape(-1, 5)
