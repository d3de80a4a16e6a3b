"""Lambda terms in normal form, nested for Python and flat for the compiled chart.

A head is a symbol's number, LAMBDA, or a variable. A variable is named by how many lambdas enclose its
binder (its de Bruijn level), so terms that differ only in variable names are equal.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semparse.ccg.kernels.compiling import Array, record

LAMBDA = 0
NODE = record(head="i4", arity="i4", size="i4")
"""A flat term is its nodes in pre-order. `size` counts the nodes of the subterm."""


class Term(NamedTuple):
    head: int
    children: tuple["Term", ...] = ()

    def heads(self) -> Iterator[int]:
        """Yield every head in pre-order."""
        stack = [self]
        while stack:
            head, children = stack.pop()
            yield head
            stack += children[::-1]


class Category(NamedTuple):
    syntax: int
    term: Term


def variable(level: int, *arguments: Term) -> Term:
    """A variable's head is the complement of its level, and so negative."""
    return Term(~level, arguments)


def abstract(count: int, body: Term) -> Term:
    for _ in range(count):
        body = Term(LAMBDA, (body,))
    return body


def flatten(term: Term) -> Array:
    rows: list[tuple[int, int, int]] = []

    def visit(node: Term) -> None:
        start = len(rows)
        rows.append((node.head, 0, 1))
        if node.children:
            for child in node.children:
                visit(child)
            rows[start] = (node.head, len(node.children), len(rows) - start)

    visit(term)
    return np.array(rows, NODE)


def unflatten(nodes: Array, start: int = 0) -> Term:
    stack: list[Term] = []
    for head, arity, _ in nodes[start : start + nodes[start]["size"]].tolist()[::-1]:
        stack.append(Term(head, tuple([stack.pop() for _ in range(arity)]) if arity else ()))
    return stack[0]
