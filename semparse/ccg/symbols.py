"""The constants of a meaning language, numbered, with what the compiled loops need to know of each."""

import re
from collections.abc import Sequence
from copy import copy, deepcopy
from typing import Any, NamedTuple

from semparse.ccg.compiled import Table, record
from semparse.ccg.terms import Term
from semparse.ccg.types import POSITIONS, Types
from semparse.meaning.lambdas import split_type
from semparse.meaning.notation import unquote

SYMBOL = record(
    family="i4",
    is_truth="?",
    is_associative="?",
    is_commutative="?",
    is_glue="?",
    is_hole="?",
    result="i8",
    accepts=("i8", POSITIONS),
)


class Symbol(NamedTuple):
    """A constant. Functions of one name and different arities are different constants."""

    label: str
    arity: int = 0
    """Zero for a connective, which takes any number of arguments."""
    role: str = "plain"
    """One of plain, binder, connective, hole, or a hidden connective: keywords, bag, sequence."""
    detail: str = ""
    """A binder's declared variable type, the hidden connective of a last argument, or a hole's role."""


HIDDEN = ("keywords", "bag", "sequence")
"""Connectives that gather a function's arguments, so that one function takes any number of them."""


class Symbols:
    """A symbol's family stands for it in features: all names of one type share a family.

    Glue is what no word expresses and so stays in templates: `and`, `exists`, the hidden connectives.
    """

    def __init__(self, types: Types) -> None:
        self.types = types
        self.symbols: list[Symbol] = []
        self.table = Table(SYMBOL)
        self.families: dict[str, int] = {"": 0}
        self.family_names = [""]
        self.family: list[int] = []
        self.is_truth: list[bool] = []
        self.is_glue: list[bool] = []
        self.is_commutative: list[bool] = []
        self.is_associative: list[bool] = []
        self.hole: list[int] = []
        """The hole that each symbol leaves in a template; itself, if it stays there."""
        self._numbers: dict[tuple[Any, ...], int] = {}
        self.add(Symbol("λ", 1, "lambda"), is_glue=True)

    def find(self, symbol: Symbol) -> int | None:
        return self._numbers.get((unquote(symbol.label), *symbol[1:]))

    def add(
        self,
        symbol: Symbol,
        family: str = "",
        is_truth: bool = False,
        is_glue: bool = False,
        is_commutative: bool = False,
    ) -> int:
        if (number := self.find(symbol)) is not None:
            return number
        number = len(self.symbols)
        family = family or (f"{symbol.label}/{symbol.arity}" if symbol.arity else symbol.label)
        if family not in self.families:
            self.families[family] = len(self.family_names)
            self.family_names.append(family)
        is_hole = symbol.role == "hole"
        is_associative = (symbol.detail if is_hole else symbol.role) in ("connective", *HIDDEN)
        self._numbers[unquote(symbol.label), *symbol[1:]] = number
        self.symbols.append(symbol)
        self.family.append(self.families[family])
        self.is_truth.append(is_truth)
        self.is_glue.append(is_glue)
        self.is_commutative.append(is_commutative)
        self.is_associative.append(is_associative)
        self.hole.append(number)
        flags = (is_truth, is_associative, is_commutative, is_glue, is_hole)
        self.table.extend([(self.families[family], *flags, *self.types.masks(*symbol))])
        if not is_glue and not is_hole:
            hole = Symbol("?" + "et"[is_truth] + "*" * is_commutative, symbol.arity, "hole", symbol.role)
            self.hole[number] = self.add(hole, "?", is_truth, False, is_commutative)
        return number

    def fork(self) -> "Symbols":
        """Return a copy that can take constants without changing this one."""
        forked = copy(self)
        vars(forked).update({name: copy(value) for name, value in vars(self).items()})
        forked.table = deepcopy(self.table)
        return forked

    def add_like(self, label: str, known: int) -> int:
        """Add a leaf with the family and type of a known one."""
        number = self._numbers[unquote(label), *Symbol(label)[1:]] = len(self.symbols)
        self.symbols.append(Symbol(label))
        for flags in (self.is_truth, self.is_glue, self.is_commutative, self.is_associative):
            flags.append(flags[known])
        self.family.append(self.family[known])
        self.hole.append(self.hole[known])
        self.table.extend(self.table.rows[known : known + 1].copy())
        return number

    def content(self, term: Term) -> list[int]:
        """Return the constants that words must express, in pre-order."""
        return [head for head in term.heads() if head > 0 and not self.is_glue[head]]

    def family_of(self, number: int) -> str:
        return self.family_names[self.family[number]]

    def write_constant(self, number: int) -> str:
        label, arity, _, _ = self.symbols[number]
        return f"{label}/{arity}" if arity else label

    def write(self, term: Term, depth: int = 0) -> str:
        """Print a term for people to read."""
        if term.head == 0:
            return f"λx{depth}.{self.write(term.children[0], depth + 1)}"
        label = f"x{~term.head}" if term.head < 0 else self.symbols[term.head].label
        inner = ", ".join([self.write(child, depth) for child in term.children])
        return f"{label}({inner})" if inner else label

    def state(self) -> list[Sequence[Any]]:
        """Return the arguments of `add` for each symbol."""
        families = [self.family_names[family] for family in self.family]
        return list(
            zip(self.symbols, families, self.is_truth, self.is_glue, self.is_commutative, strict=True)
        )

    def load(self, state: Sequence[Sequence[Any]]) -> None:
        for symbol, *properties in state:
            self.add(Symbol(*symbol), *properties)


def leaf_family(label: str, name_type: str | None) -> str:
    """Group a constant by its declared type, or as a name. `name_type` is None unless it is a name."""
    declared = split_type(label)[1] if label[-1] not in "'\"" else ""
    if declared not in ("", "e"):
        return f"<{declared}>"
    if name_type is None:
        return ""
    numbered = re.fullmatch(r"([^\W\d]*)[-\d.]+", label)
    return f"<{name_type or ((numbered[1] or 'number') if numbered else 'name')}>"


def spelling(label: str) -> str:
    """Guess the words for a constant: `new york` for `new_york:ci`."""
    return unquote(label if label[-1] in "'\"" else split_type(label)[0]).replace("_", " ").strip().lower()
