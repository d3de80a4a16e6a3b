"""The constants of a meaning language, numbered, with what the compiled loops need to know of each."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from semparse.ccg.grammar.terms import LAMBDA, Term
from semparse.ccg.grammar.types import POSITIONS, Types
from semparse.ccg.kernels.compiling import Table, record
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
    """One of plain, binder, connective, hole, blank, or a hidden connective: keywords, bag, sequence."""
    detail: str = ""
    """A binder's variable type, a last argument's hidden connective, a hole's role, or a blank's number."""

    def identity(self) -> tuple[Any, ...]:
        """Quotation marks do not make a different constant."""
        return unquote(self.label), *self[1:]


HIDDEN = ("keywords", "bag", "sequence")
"""Connectives that gather a function's arguments, so that one function takes any number of them."""


class Symbols:
    """A symbol's family stands for it in features: all names of one type share a family.

    Glue is what no word expresses and so stays in templates: `and`, `exists`, the hidden connectives.
    A blank is a spare constant, which each sentence may label with a value that it copies.
    """

    def __init__(self, types: Types) -> None:
        self.types = types
        self.symbols: list[Symbol] = []
        self.table = Table(SYMBOL)
        self._family_numbers: dict[str, int] = {"": 0}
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
        return self._numbers.get(symbol.identity())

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
        if family not in self._family_numbers:
            self._family_numbers[family] = len(self.family_names)
            self.family_names.append(family)
        is_hole = symbol.role == "hole"
        is_associative = (symbol.detail if is_hole else symbol.role) in ("connective", *HIDDEN)
        self._numbers[symbol.identity()] = number
        self.symbols.append(symbol)
        self.family.append(self._family_numbers[family])
        self.is_truth.append(is_truth)
        self.is_glue.append(is_glue)
        self.is_commutative.append(is_commutative)
        self.is_associative.append(is_associative)
        self.hole.append(number)
        flags = (is_truth, is_associative, is_commutative, is_glue, is_hole)
        self.table.extend([(self._family_numbers[family], *flags, *self.types.masks(*symbol))])
        if not is_glue and not is_hole:
            hole = Symbol("?" + "et"[is_truth] + "*" * is_commutative, symbol.arity, "hole", symbol.role)
            self.hole[number] = self.add(hole, "?", is_truth, False, is_commutative)
        return number

    def content(self, term: Term) -> list[int]:
        """Return the constants that words must express, in pre-order."""
        return [head for head in term.heads() if head > 0 and not self.is_glue[head]]

    def family_of(self, number: int) -> str:
        return self.family_names[self.family[number]]

    def write_constant(self, number: int) -> str:
        label, arity, _, _ = self.symbols[number]
        return f"{label}/{arity}" if arity else label

    def write(self, term: Term, blanks: Mapping[int, str], depth: int = 0) -> str:
        """Print a term for people to read."""
        if term.head == LAMBDA:
            return f"λx{depth}.{self.write(term.children[0], blanks, depth + 1)}"
        label = f"x{~term.head}" if term.head < 0 else blanks.get(term.head, self.symbols[term.head].label)
        inner = ", ".join([self.write(child, blanks, depth) for child in term.children])
        return f"{label}({inner})" if inner else label

    def state(self) -> list[Sequence[Any]]:
        """Return the arguments of `add` for each symbol."""
        families = map(self.family_of, range(len(self.symbols)))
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


def guess_words(label: str) -> str:
    """Guess the words for a constant: `new york` for `new_york:ci`."""
    return unquote(label if label[-1] in "'\"" else split_type(label)[0]).replace("_", " ").strip().lower()
