"""Beta reduction and equality of flat terms, compiled."""

from typing import NamedTuple

import numpy as np

from semparse.ccg.grammar.terms import LAMBDA
from semparse.ccg.kernels.compiling import Array, compiled, record
from semparse.ccg.kernels.hashing import mix

_CLOSURE = record(term="i4", scope="i4", depth="i4", parent="i4")
_BINDING = record(term="i4", scope="i4", level="i4", outer="i4")
_PLACE = record(governor="i4", position="i4", depth="i4", owner="i4", type="i8", digest="i8")
_USE = record(owner="i4", role="i4", node="i4", sibling="i4")
_STEPS_PER_NODE = 8


class Workspace(NamedTuple):
    """Room to build and inspect one term of up to `limit` nodes."""

    limit: int
    closures: Array
    bindings: Array
    places: Array
    uses: Array

    @classmethod
    def allocate(cls, limit: int) -> "Workspace":
        room = _STEPS_PER_NODE * limit
        return cls(
            limit,
            np.empty(room + limit, _CLOSURE),
            np.zeros(room + 1, _BINDING),
            np.empty(limit, _PLACE),
            np.empty(3 * limit, _USE),
        )


@compiled
def reduce(
    nodes: Array, function: int, first: int, second: int, start: int, symbols: Array, work: Workspace
) -> bool:
    """Write the normal form of `function first second` at `start`. Return False if it is too large.

    This is Krivine's machine, run under lambdas too. A variable is looked up in the scope that it was
    written in and never substituted, so it cannot be captured. Nested connectives are flattened.
    """
    stack, bindings = work.closures, work.bindings
    bindings[0]["level"] = -1
    stack[0]["term"], stack[0]["scope"], stack[1]["term"], stack[1]["scope"] = second, 0, first, 0
    # The stack holds the subterms still to be written, and from `base` up the current one's arguments.
    base, top, bound, end = 0, 2, 0, start
    term, scope, depth, parent = function, 0, 0, -1
    for _ in range(len(bindings) - 1):
        head, arity = nodes[term]["head"], nodes[term]["arity"]
        if end - start == work.limit or top + arity >= len(stack):
            return False
        if head == LAMBDA:
            bound += 1
            binding = bindings[bound]
            binding["level"], binding["outer"] = bindings[scope]["level"] + 1, scope
            if top > base:
                top -= 1
                binding["term"], binding["scope"] = stack[top]["term"], stack[top]["scope"]
            else:
                binding["term"] = ~depth
                nodes[end]["head"], nodes[end]["arity"] = LAMBDA, 1
                parent, end, depth = end, end + 1, depth + 1
            term, scope = term + 1, bound
            continue

        child = term + 1
        for slot in range(top + arity - 1, top - 1, -1):
            stack[slot]["term"], stack[slot]["scope"] = child, scope
            child += nodes[child]["size"]
        top += arity
        if head < 0:
            while bindings[scope]["level"] > ~head:
                scope = bindings[scope]["outer"]
            head = bindings[scope]["term"]
            if head >= 0:
                term, scope = head, bindings[scope]["scope"]
                continue

        if head > 0 and parent >= 0 and nodes[parent]["head"] == head and symbols[head]["is_associative"]:
            nodes[parent]["arity"] += top - base - 1
        else:
            nodes[end]["head"], nodes[end]["arity"] = head, top - base
            parent, end = end, end + 1
        for slot in range(base, top):
            stack[slot]["depth"], stack[slot]["parent"] = depth, parent
        if top == 0:
            _measure(nodes, start, end)
            return True
        base = top = top - 1
        term, scope = stack[top]["term"], stack[top]["scope"]
        depth, parent = stack[top]["depth"], stack[top]["parent"]
    return False


@compiled
def _measure(nodes: Array, start: int, end: int) -> None:
    for node in range(end - 1, start - 1, -1):
        child = node + 1
        for _ in range(nodes[node]["arity"]):
            child += nodes[child]["size"]
        nodes[node]["size"] = child - node


@compiled
def fill(
    nodes: Array, start: int, template: Array, first: int, constants: Array, constant: int, symbols: Array
) -> None:
    """Copy the term at `template[first]` to `start`, with `constants[constant:]` in its holes."""
    for offset in range(template[first]["size"]):
        nodes[start + offset] = template[first + offset]
        head = template[first + offset]["head"]
        if head > 0 and symbols[head]["is_hole"]:
            nodes[start + offset]["head"] = constants[constant]
            constant += 1


@compiled
def digest(nodes: Array, start: int, syntax: int, symbols: Array, places: Array) -> int:
    """Hash a category, whatever the order of its conjuncts. Return zero if a conjunct is repeated."""
    for offset in range(nodes[start]["size"] - 1, -1, -1):
        head = nodes[start + offset]["head"]
        is_ordered = head < 0 or not symbols[head]["is_commutative"]
        total, child = head * 0x2545F4914F6CDD1D, offset + 1
        for position in range(nodes[start + offset]["arity"]):
            total += mix(places[child]["digest"] + position * is_ordered)
            earlier = offset + 1
            while not is_ordered and symbols[head]["is_truth"] and earlier < child:
                if places[earlier]["digest"] == places[child]["digest"]:
                    return 0
                earlier += nodes[start + earlier]["size"]
            child += nodes[start + child]["size"]
        places[offset]["digest"] = total
    return mix(mix(places[0]["digest"]) + syntax) | 1
