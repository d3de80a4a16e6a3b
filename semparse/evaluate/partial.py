"""Partial match: the attribute-value literals of a lambda form (Zettlemoyer and Collins 2007)."""

from collections import Counter

from semparse.meaning.lambdas import CONNECTIVES, binding, operator
from semparse.meaning.language import Language
from semparse.meaning.tree import Tree

_WILDCARD = Tree("*")


def literals(tree: Tree, language: Language) -> Counter[Tree]:
    """Count the outermost predicates below the binders and connectives, with variables as wildcards.

    `(lambda $0 e (and (flight $0) (< (fare $0) 100)))` has `(flight *)` and `(< (fare *) 100)`. A binder
    inside a predicate is a wildcard there, and adds its own literals. A bare constant is one literal.
    """
    found: Counter[Tree] = Counter()

    def collect(node: Tree, bound: frozenset[str]) -> None:
        if binder := binding(node, bound):
            for body in binder.bodies:
                collect(body, bound | {binder.variable})
        elif node.children and operator(node.label) in CONNECTIVES:
            for member in dict.fromkeys(node.children):
                collect(member, bound)
        else:
            found[language.canonical(masked(node, bound))] += 1

    def masked(node: Tree, bound: frozenset[str]) -> Tree:
        if binding(node, bound):
            collect(node, bound)
            return _WILDCARD
        if node.label in bound:
            return _WILDCARD
        return Tree(node.label, tuple([masked(child, bound) for child in node.children]))

    collect(tree, frozenset())
    return found
