"""Keeping a chart to the items that can be part of one meaning."""

from typing import NamedTuple

import numpy as np

from semparse.ccg.features.kinds import key
from semparse.ccg.grammar.checking import locate
from semparse.ccg.grammar.codec import Codec, UnknownConstantError
from semparse.ccg.grammar.reduction import Workspace, digest
from semparse.ccg.grammar.terms import Category, flatten
from semparse.ccg.kernels.compiling import Array, compiled
from semparse.ccg.kernels.hashing import mix
from semparse.meaning.tree import Tree

_ALLOWANCES = 4096
"""The size of the tables that describe a gold term. A collision only lets a useless item through."""


@compiled
def spend(nodes: Array, start: int, work: Workspace, allowance: Array, change: int) -> bool:
    """Add `change` to the count of each constant of a located term, and of each under its governor.

    Reduction never removes either, so an item that overdraws a gold term's counts is no part of it.
    """
    is_within = True
    for offset in range(nodes[start]["size"]):
        head, place = nodes[start + offset]["head"], work.places[offset]
        if head <= 0:
            continue
        allowance[head % _ALLOWANCES] += change
        is_within &= allowance[head % _ALLOWANCES] >= 0
        if place["governor"] >= 0:
            link = key(1, nodes[start + place["governor"]]["head"], head, place["position"])
            slot = _ALLOWANCES + mix(link) % _ALLOWANCES
            allowance[slot] += change
            is_within &= allowance[slot] >= 0
    return is_within


class Goal(NamedTuple):
    """A gold meaning, as the chart needs it."""

    category: Category
    constants: list[int]
    digest: int
    """Zero if the meaning is ill-typed or too large."""
    allowance: Array

    @classmethod
    def of(cls, meaning: Tree, codec: Codec, work: Workspace) -> "Goal | None":
        """Return None if the meaning has an unknown constant."""
        try:
            category = codec.category(meaning)
        except UnknownConstantError:
            return None
        nodes, symbols = flatten(category.term), codec.symbols
        allowance, identity = np.zeros(2 * _ALLOWANCES, np.int16), 0
        if len(nodes) <= work.limit and locate(nodes, 0, symbols.table.rows, work):
            spend(nodes, 0, work, allowance, 1)
            identity = digest(nodes, 0, category.syntax, symbols.table.rows, work.places)
        return cls(category, symbols.content(category.term), identity, allowance)
