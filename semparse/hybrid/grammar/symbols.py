"""Rules compiled into symbols with at most two children, which is all that the chart sees."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.hybrid.grammar.patterns import FIRST_SWAPPED, PATTERNS
from semparse.hybrid.grammar.rules import Rule
from semparse.meaning.tree import HOLE, Tree

Mask = NDArray[np.bool_]

MAX_FIXED_ARITY = 4
"""Compiling every order of a rule's children takes a symbol per subset, so wider nodes are variadic."""


class Symbol(NamedTuple):
    rule: Rule
    type: str
    slots: tuple[str, ...] = ()
    fills: tuple[tuple[int, ...], ...] = ()
    """For each slot, the rule's arguments that it supplies. Empty for variadic rules."""
    hidden: bool = False
    """It gathers arguments for its parent, and builds no node of its own."""
    in_order: bool = False
    """Its first child comes first in the sentence."""
    reading: int = 0
    """Which constant it takes, where one phrase names several."""


class Grammar:
    """Symbols in the chart's order, with the tables that describe them."""

    def __init__(self, rules: Sequence[Rule], roots: Sequence[str], readings: Mapping[str, int]) -> None:
        self.rules, self.roots = list(rules), list(roots)
        compiled = dict.fromkeys(symbol for rule in rules for symbol in _compile(rule, readings))
        self.symbols = sorted(compiled, key=lambda symbol: ((len(symbol.slots) - 1) % 3, symbol.slots))
        self.unary = sum(len(symbol.slots) == 1 for symbol in self.symbols)
        self.binary = sum(len(symbol.slots) == 2 for symbol in self.symbols)

        types = [symbol.type for symbol in self.symbols]
        numbers = {name: number for number, name in enumerate(dict.fromkeys(types))}
        self.types = np.array([numbers[name] for name in types])
        self.wanted_types = np.full((len(types), 2), -1)
        """The type of each symbol's first and second slot, or -1."""
        for wanted, symbol in zip(self.wanted_types, self.symbols, strict=True):
            wanted[: len(symbol.slots)] = [numbers.get(slot, -1) for slot in symbol.slots]
        self.patterns = np.ones((len(types), len(PATTERNS)), bool)
        self.patterns[[symbol.in_order for symbol in self.symbols], FIRST_SWAPPED:] = False
        # A bare value is a whole meaning only if `roots` names its group too.
        self.is_root = np.isin(types, self.roots) & np.isin(
            [s.rule.anchor for s in self.symbols], ["", *self.roots]
        )

        every_type = np.arange(len(numbers))
        self._gives = (every_type[:, None] == self.types).astype(np.float32)  # [types, symbols]
        self._needs = (self.wanted_types[..., None] == every_type).sum(
            1, dtype=np.float32
        )  # [symbols, types]
        self.pairs = int(self._needs.sum(0) @ self._gives.sum(1))
        """How many parent-child pairs the types allow."""
        self._arities = np.array([[len(symbol.slots)] for symbol in self.symbols])

        plain = np.array([not (symbol.rule.anchor or symbol.hidden) for symbol in self.symbols])
        # A type that is only ever the root is a wrapper, which every meaning needs.
        self.selectable: Mask = plain & ~(self.is_root & ~np.isin(self.types, self.wanted_types))

        self.fragments = _fragments(self.symbols)

        self.anchored: dict[tuple[str, int], list[int]] = {}
        """The anchored symbols, by group and reading."""
        self.values: dict[str, dict[tuple[str, int], int]] = {}
        """The same, for each type."""
        self.builders: dict[tuple[str, str], list[int]] = {}
        """The other symbols, by type and the label that they build. Hidden ones are under ""."""
        for index, symbol in enumerate(self.symbols):
            if group := symbol.rule.anchor:
                self.anchored.setdefault((group, symbol.reading), []).append(index)
                self.values.setdefault(symbol.type, {})[group, symbol.reading] = index
            else:
                label = "" if symbol.hidden else symbol.rule.template.label
                self.builders.setdefault((symbol.type, label), []).append(index)

    def productive(self, kept: Mask) -> Mask:
        """Of the kept symbols [symbols, batch], keep those whose slots can all be filled."""
        found: Mask = kept & (self._arities == 0)
        while not np.array_equal(
            found, found := kept & (self._needs @ (self._gives @ found > 0) == self._arities)
        ):
            pass
        return found

    def reachable(self, kept: Mask) -> Mask:
        """Of the kept symbols, keep those that can stand under a root."""
        found = roots = kept & self.is_root[:, None]
        while not np.array_equal(
            found, found := roots | kept & (self._gives.T @ (self._needs.T @ found) > 0)
        ):
            pass
        return found


@cache
def slot_layout(unary: int, binary: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the symbol that owns each slot, and whether the slot is its first or its second."""
    owners = np.concatenate([np.arange(unary + binary), np.arange(unary, unary + binary)])
    return owners, np.repeat([0, 1], [unary + binary, binary])


def _fragments(symbols: Sequence[Symbol]) -> NDArray[np.int64]:
    """Number the symbols alike if they differ only in types. Anchored ones get negative numbers."""
    numbers: dict[object, int] = {}
    fragments = []
    for rule, _, slots, fills, hidden, _, reading in symbols:
        number = numbers.setdefault(
            (rule.template, rule.anchor, fills, hidden, len(slots), reading), len(numbers)
        )
        fragments.append(-1 - number if rule.anchor else number)
    return np.array(fragments)


def _compile(rule: Rule, readings: Mapping[str, int]) -> Iterator[Symbol]:
    if rule.anchor:
        for reading in range(readings.get(rule.anchor, 1)):
            yield Symbol(rule, rule.type, reading=reading)
    elif rule.variadic:
        yield from _compile_list(rule)
    else:
        everything = tuple(range(len(rule.slots)))
        yield from _compile_subset(rule, everything, hidden=False)
        for size in range(2, len(everything)):
            for subset in combinations(everything, size):
                yield from _compile_subset(rule, subset, hidden=True)


def _compile_list(rule: Rule) -> Iterator[Symbol]:
    """A list branches to the right, in sentence order. Rules for one function share the hidden tail."""
    (item,), label = rule.slots, rule.template.label
    tail = f"{label}({item}...)"
    yield Symbol(rule, rule.type, (item,))
    for rest in (item, tail):
        yield Symbol(rule, rule.type, (item, rest), in_order=True)
        plain = Rule(tail, Tree(label, (HOLE,)), (item,), variadic=True)
        yield Symbol(plain, tail, (item, rest), hidden=True, in_order=True)


def _compile_subset(rule: Rule, subset: tuple[int, ...], hidden: bool) -> Iterator[Symbol]:
    """Any of the arguments may come first in the sentence; a hidden symbol holds the others."""

    def type_of(arguments: tuple[int, ...]) -> str:
        return rule.slots[arguments[0]] if len(arguments) == 1 else f"{rule} {arguments}"

    result = type_of(subset) if hidden else rule.type
    fills: tuple[tuple[int, ...], ...]
    if len(subset) <= 2:
        fills = tuple((argument,) for argument in subset)
        yield Symbol(rule, result, tuple(map(type_of, fills)), fills, hidden)
        return
    for first in subset:
        fills = ((first,), tuple(argument for argument in subset if argument != first))
        yield Symbol(rule, result, tuple(map(type_of, fills)), fills, hidden, in_order=True)
