"""Lambda-calculus forms as trees: which nodes bind variables, and when two forms are the same."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple

from semparse.meaning.tree import Tree

LAMBDA = ("lambda", "λ")
CONNECTIVES = ("and", "or")
_COMMON_BINDERS = (*LAMBDA, "exists", "forall", "the", "count", "sum", "min", "max", "argmin", "argmax")
_VARIABLE = re.compile(r"[$?]\w+|[^\W\d_]\d*")


class Binding(NamedTuple):
    """The parts of `(lambda $0 e BODY)`, `(lambda $0:e BODY)` or `(argmax $0 SET MEASURE)`."""

    variable: str
    type: str
    bodies: tuple[Tree, ...]


def split_type(label: str) -> tuple[str, str]:
    """Return the name and the type of `denver:ci`; the type is empty if there is none."""
    name, _, declared = label.rpartition(":")
    return (name, declared) if name and not declared[:1].isdigit() else (label, "")


def operator(label: str) -> str:
    """Return the plain name of `_and`, `AND` or `and:<t*,t>`."""
    return split_type(label)[0].lstrip("_").lower()


def binding(tree: Tree, bound: Container[str]) -> Binding | None:
    """Take a binder apart, or return None for any other node.

    An operator of any name binds its first argument if that is a fresh variable which the others use.
    """
    if len(tree.children) < 2 or tree.children[0].children:
        return None
    variable, declared = split_type(tree.children[0].label)
    name, bodies = operator(tree.label), tree.children[1:]
    if name not in LAMBDA:
        if not _VARIABLE.fullmatch(variable) or (variable in bound and name not in _COMMON_BINDERS):
            return None
        is_used = any(node.label == variable for body in bodies if body.children for node in body.nodes())
        if not is_used and (name not in _COMMON_BINDERS or variable in bound or not bodies[-1].children):
            return None
    if len(bodies) > 1 and not bodies[0].children and bodies[0].label != variable:
        return Binding(variable, bodies[0].label, bodies[1:])
    return Binding(variable, declared, bodies)


def are_lambda_forms(trees: Sequence[Tree]) -> bool:
    """Say whether these meanings bind variables. A stray `add(x, square(x))` does not count."""
    binders = [
        [
            (operator(node.label), found.variable)
            for node in tree.nodes()
            if (found := binding(node, ())) is not None
        ]
        for tree in trees
    ]
    if any(name in LAMBDA for found in binders for name, _ in found):
        return True
    quantified = sum(
        any(name in _COMMON_BINDERS or variable[0] in "$?" for name, variable in found) for found in binders
    )
    return quantified > len(trees) / 10


def normalise(tree: Tree, order: Callable[[str, list[Tree]], Tree], names: Mapping[str, str] = {}) -> Tree:
    """Name variables by depth, and flatten and sort connectives. `order` rebuilds every other node."""
    if found := binding(tree, names):
        # A name that no notation can spell, counted so that a shadowed variable keeps its depth.
        fresh = f"\0{1 + max((int(name[1:]) for name in names.values()), default=-1)}"
        inner = {**names, found.variable: fresh}
        bodies = [normalise(body, order, inner) for body in found.bodies]
        return Tree(tree.label, (Tree(f"{fresh}:{found.type}"), *bodies))
    children = [normalise(child, order, names) for child in tree.children]
    if not children or operator(tree.label) not in CONNECTIVES:
        return order(names.get(tree.label, tree.label), children)
    members = {
        member
        for child in children
        for member in (child.children if child.label == tree.label and child.children else (child,))
    }
    return members.pop() if len(members) == 1 else Tree(tree.label, tuple(sorted(members)))
