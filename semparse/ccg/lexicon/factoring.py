"""Factoring a category into a template and its constants (Kwiatkowski et al. 2011)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semparse.ccg.grammar.symbols import Symbols
from semparse.ccg.grammar.terms import NODE, Category, Term, unflatten
from semparse.ccg.kernels.compiling import Array, compiled
from semparse.ccg.kernels.hashing import mix

Rows = tuple[tuple[int, int, int], ...]
"""A flat term that can be hashed and sorted."""
NUMBERED = 1 << 30
"""A head past this stands for whichever constant fills that hole of a template."""
MAX_KEPT = 2
"""The most constants that partial factoring leaves in a template."""


class Template(NamedTuple):
    syntax: int
    rows: Rows

    def nodes(self) -> Array:
        return np.array(list(self.rows), NODE)

    def term(self) -> Term:
        return unflatten(self.nodes())


class Factored(NamedTuple):
    template: Template
    constants: tuple[int, ...]


class Factoring:
    """Conjuncts are sorted, so that categories of one shape share one template."""

    def __init__(self, symbols: Symbols, numbered: Sequence[int] = (), kept: Sequence[int] = ()) -> None:
        """`numbered` gives the hole of each NUMBERED head. Constants in `kept` stay in the template."""
        self._symbols, self._numbered, self._kept = symbols, numbered, kept
        self._done: dict[int, tuple[Term, tuple[Rows, tuple[int, ...]]]] = {}

    def __call__(self, category: Category) -> Factored:
        rows, constants = self._factor(category.term)
        return Factored(Template(category.syntax, rows), constants)

    def _factor(self, term: Term) -> tuple[Rows, tuple[int, ...]]:
        if done := self._done.get(id(term)):  # the splits of a term share most of its subterms
            return done[1]
        head = hole = term.head
        if head >= NUMBERED:
            hole = self._numbered[head - NUMBERED]
        elif head > 0 and head not in self._kept:
            hole = self._symbols.hole[head]
        parts = [self._factor(child) for child in term.children]
        if len(parts) > 1 and hole > 0 and self._symbols.is_commutative[hole]:
            parts.sort()
        rows: Rows = ()
        constants: tuple[int, ...] = () if hole == head else (head,)
        for inner_rows, inner_constants in parts:
            rows += inner_rows
            constants += inner_constants
        result = ((hole, len(parts), len(rows) + 1), *rows), constants
        self._done[id(term)] = term, result
        return result


def holes(template: Template, symbols: Symbols) -> tuple[int, ...]:
    """Return a template's signature: any lexeme whose constants leave these holes fits it."""
    return tuple([head for head, _, _ in template.rows if head > 0 and symbols.symbols[head].role == "hole"])


def filled(template: Template, constants: Sequence[int], symbols: Symbols) -> Category:
    def fill(term: Term, supply: Iterator[int]) -> Term:
        is_hole = term.head > 0 and symbols.symbols[term.head].role == "hole"
        return Term(
            next(supply) if is_hole else term.head, tuple([fill(child, supply) for child in term.children])
        )

    return Category(template.syntax, fill(template.term(), iter(constants)))


@compiled
def fingerprint(nodes: Array, start: int, syntax: int) -> int:
    """Hash a template."""
    hashed = syntax
    for node in range(start, start + nodes[start]["size"]):
        hashed = mix(hashed + (nodes[node]["head"] << 16) + nodes[node]["arity"])
    return hashed | 1
