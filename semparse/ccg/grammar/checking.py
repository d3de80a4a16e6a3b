"""Checking the types of a flat term, compiled."""

from semparse.ccg.grammar.reduction import Workspace
from semparse.ccg.grammar.terms import LAMBDA
from semparse.ccg.grammar.types import ANY, POSITIONS
from semparse.ccg.kernels.compiling import Array, compiled

TOP, UNGOVERNED = -1, -2
"""The governor of an outermost node, and of a variable's argument."""


@compiled
def locate(nodes: Array, start: int, symbols: Array, work: Workspace) -> bool:
    """Find each node's governor, the constant above it past lambdas and glue, and check the types.

    Each use of a variable narrows its type. The lambdas of `argmax(λx.A, λx.B)` share one variable.
    Return False if the term is ill-typed.
    """
    places, owners = work.places, work.closures
    places[0]["governor"], places[0]["position"], places[0]["depth"], places[0]["owner"] = TOP, 0, 0, 0
    for offset in range(nodes[start]["size"]):
        node, place = nodes[start + offset], places[offset]
        head, depth = node["head"], place["depth"]
        place["type"] = -1
        if head == LAMBDA:
            owners[depth]["term"] = place["owner"]
            depth += 1
        elif head < 0:
            place["owner"] = owners[~head]["term"]
        is_transparent = head == LAMBDA or (
            head > 0 and symbols[head]["is_glue"] and symbols[head]["is_associative"]
        )
        child = offset + 1
        for index in range(node["arity"]):
            inner, inner_head = places[child], nodes[start + child]["head"]
            inner["depth"], inner["owner"] = depth, offset if head > 0 else child
            position = min(index, POSITIONS - 1)
            if is_transparent:
                inner["governor"], inner["position"] = place["governor"], place["position"]
            elif head < 0:
                inner["governor"], inner["position"] = UNGOVERNED, 0
            else:
                is_positional = not (symbols[head]["is_commutative"] or symbols[head]["is_associative"])
                inner["governor"], inner["position"] = offset, position * is_positional
            if head > 0 and inner_head > 0:
                if not symbols[head]["accepts"][position] & symbols[inner_head]["result"]:
                    return False
            elif head > 0 and inner_head < 0 and nodes[start + child]["arity"] == 0:
                owner = places[owners[~inner_head]["term"]]
                owner["type"] &= symbols[head]["accepts"][position]
                if not owner["type"]:
                    return False
            child += nodes[start + child]["size"]
    return True


@compiled
def is_whole(nodes: Array, start: int, symbols: Array) -> bool:
    """A list of arguments is not a meaning."""
    return bool(symbols[nodes[start]["head"]]["result"] & ANY)
