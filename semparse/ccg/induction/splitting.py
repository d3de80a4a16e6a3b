"""Splitting a category in two, by restricted higher-order unification (Kwiatkowski et al. 2010)."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from operator import is_
from typing import NamedTuple

from semparse.ccg.grammar.symbols import Symbols
from semparse.ccg.grammar.syntax import (
    BACKWARD,
    DIGIT,
    ENTITY,
    FORWARD,
    PROPERTY,
    arguments,
    atom,
    parts,
    slash,
)
from semparse.ccg.grammar.terms import LAMBDA, Category, Term, abstract, variable
from semparse.ccg.lexicon.factoring import NUMBERED

_MAX_FREE_VARIABLES = 2
_MAX_SLASHES = 3
_ALL_SUBSETS_UP_TO = 6
_PAIRS_UP_TO = 12

Split = tuple[Category, Category]


class Site(NamedTuple):
    """A subterm that can be pulled out: a node, or some members of a connective."""

    term: Term
    path: tuple[int, ...]
    members: tuple[int, ...]
    depth: int


class Splitter:
    def __init__(
        self, symbols: Symbols, conjunction: int, conjoined: int, composes: bool, numbered: Sequence[int] = ()
    ) -> None:
        """Phrases of syntax `conjoined` may be joined by `conjunction` alone; see `rules.combinators`."""
        self._symbols, self._numbered = symbols, numbered
        self._conjunction, self._conjoined, self._composes = conjunction, conjoined, composes

    def splits(self, category: Category) -> Iterator[Split]:
        """Yield each pair of left and right categories that a rule combines into this one."""
        syntax, term = category
        slots = arguments(syntax)
        shifted = _renamed(term, {}, 0, 1)
        outermost_uses = list(term.heads()).count(~0)
        for site in self._sites(term, (), 0):
            used = [~head for head in site.term.heads() if head < 0 and ~head < site.depth]
            free = sorted(set(used))
            if len(slots) < _MAX_SLASHES and _can_abstract(free, slots):
                yield from self._applications(syntax, shifted, site, free)
            if (
                self._composes
                and slots
                and 0 < used.count(0) == outermost_uses
                and _can_abstract(free[1:], slots)
            ):
                yield from self._compositions(category, site, free[1:])
        if syntax == self._conjoined:
            yield from self._conjuncts(term)

    def only_conjoins(self, category: Category) -> bool:
        """Say whether a category takes an argument just to conjoin it, which type-shifting does already."""
        syntax, body = category
        slots = arguments(syntax)
        if self._conjoined != PROPERTY or syntax // DIGIT ** len(slots) != PROPERTY:
            return False
        while body.head == LAMBDA:
            body = body.children[0]
        return body.head == self._conjunction and any(member.head < 0 for member in body.children)

    def _applications(self, syntax: int, shifted: Term, site: Site, free: Sequence[int]) -> Iterator[Split]:
        """h = f(g). `shifted` is h with its variables renamed, to make room for f's own."""
        wanted = self._atom(site, free)
        for order in permutations(free):
            argument = Category(wanted, _abstracted(site, order))
            call = variable(0, *[variable(level + 1) for level in order])
            function = abstract(1, _replaced(shifted, site.path, site.members, call))
            yield Category(slash(syntax, FORWARD, wanted), function), argument
            yield argument, Category(slash(syntax, BACKWARD, wanted), function)

    def _compositions(self, category: Category, site: Site, others: Sequence[int]) -> Iterator[Split]:
        """h = λz.f(g(z)): g takes every use of z, and f's own argument takes z's place."""
        result, direction, outermost = parts(category.syntax)
        wanted = self._atom(site, others)
        for order in permutations(others):
            inner = Category(slash(wanted, direction, outermost), _abstracted(site, (0, *order)))
            term = _replaced(category.term, site.path, site.members, variable(0, *map(variable, order)))
            outer = Category(slash(result, direction, wanted), term)
            yield (outer, inner) if direction == FORWARD else (inner, outer)

    def _atom(self, site: Site, free: Sequence[int]) -> int:
        return atom(len(free), self._symbols.is_truth[self._symbol(site.term.head)])

    def _conjuncts(self, term: Term) -> Iterator[Split]:
        depth = int(self._conjoined == PROPERTY)
        body = term.children[0] if depth else term
        if body.head != self._conjunction:
            return
        everyone = range(len(body.children))
        for members in self._subsets(body, 1):
            if self._symbols.is_commutative[body.head] or members[0] == 0:
                rest = [index for index in everyone if index not in members]
                left, right = (
                    Category(self._conjoined, abstract(depth, _joined(body, part)))
                    for part in (members, rest)
                )
                yield left, right

    def _symbol(self, head: int) -> int:
        return self._numbered[head - NUMBERED] if head >= NUMBERED else head

    def _sites(self, term: Term, path: tuple[int, ...], depth: int) -> Iterator[Site]:
        if term.head > 0:
            yield Site(term, path, (), depth)
            if self._symbols.is_associative[self._symbol(term.head)] and term.head < NUMBERED:
                for members in self._subsets(term, 2):
                    yield Site(_joined(term, members), path, members, depth)
        for index, child in enumerate(term.children):
            yield from self._sites(child, (*path, index), depth + (term.head == LAMBDA))

    def _subsets(self, connective: Term, smallest: int) -> Iterator[tuple[int, ...]]:
        count = len(connective.children)
        margin = count if count <= _ALL_SUBSETS_UP_TO else 2 if count <= _PAIRS_UP_TO else 1
        for size in range(smallest, count):
            if min(size, count - size) > margin:
                continue
            if self._symbols.is_commutative[connective.head]:
                yield from combinations(range(count), size)
            else:
                yield from (tuple(range(first, first + size)) for first in range(count - size + 1))


def _can_abstract(levels: Sequence[int], slots: Sequence[int]) -> bool:
    """A pulled-out subterm may have only a few free variables, all of them entities."""
    return len(levels) <= _MAX_FREE_VARIABLES and all(
        level >= len(slots) or slots[level] == ENTITY for level in levels
    )


def _joined(connective: Term, members: Sequence[int]) -> Term:
    chosen = tuple([connective.children[index] for index in members])
    return Term(connective.head, chosen) if len(chosen) > 1 else chosen[0]


def _abstracted(site: Site, order: Sequence[int]) -> Term:
    levels = {level: index for index, level in enumerate(order)}
    return abstract(len(order), _renamed(site.term, levels, site.depth, len(order) - site.depth))


def _renamed(term: Term, levels: dict[int, int], depth: int, shift: int) -> Term:
    """Give the variables bound outside `depth` their new `levels`, and shift those bound inside.

    A subterm that does not change is shared, so that it is factored only once.
    """
    head, children = term
    if head < 0:
        head = ~levels[~head] if ~head < depth else head - shift
    if children:
        children = tuple([_renamed(child, levels, depth, shift) for child in children])
    return term if head == term.head and all(map(is_, children, term.children)) else Term(head, children)


def _replaced(term: Term, path: tuple[int, ...], members: tuple[int, ...], new: Term) -> Term:
    if not path and not members:
        return new
    children = list(term.children)
    if path:
        children[path[0]] = _replaced(children[path[0]], path[1:], members, new)
    else:
        children = [
            new if index == members[0] else child
            for index, child in enumerate(children)
            if index not in members[1:]
        ]
    return Term(term.head, tuple(children))
