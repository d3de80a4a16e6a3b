"""The k best distinct meanings in a filled chart.

This is the lazy k-best of Huang and Chiang 2005, with two changes. Every item drops derivations that repeat
a meaning, or tied weights would make the search exponential. And an item is only advanced while it can still
affect the next result, as in recursive best-first search. Scores are regrets: the distance below the best.
"""

import heapq
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semparse.hybrid.chart.semiring import POSSIBLE, ZERO
from semparse.hybrid.chart.tables import Tables
from semparse.hybrid.grammar.patterns import FIRST_BINARY, FIRST_UNARY

Item = tuple[int, int, int, int, int]
"""Kind, symbol or slot, variant, start, end."""
Edge = tuple[float, int, Item, Item]
"""Score, pattern, and the children in slot order."""

_ROOT, _NODE, _PADDED, _HOLE = range(4)
_NONE = (-1, 0, 0, 0, 0)
# A padded item's variant: the parent has words before it, has words after it, has them inside the span.
_LEFT, _RIGHT, _LEADS = 2, 1, 4
# A hole's variant is its context plus four times the round of its child.


@njit(cache=True)
def search(tables: Tables, sentences: NDArray[np.int64], k: int) -> tuple[Any, Any, Any]:
    """Return derivations (sentence, first node, end of nodes), their regrets, and the nodes.

    A node is (symbol, start, end, pattern). Nodes are in pre-order, with children in slot order.
    """
    spans, regrets = [(0, 0, 0)][:0], [0.0][:0]
    nodes = [(0, 0, 0, 0)][:0]
    for sentence in sentences:
        best, derivations = _k_best(tables, sentence, k)
        for top in best:
            first, stack = len(nodes), [top]
            while stack:
                _, _, item, pattern, left, right = derivations[stack.pop()]
                if item[0] == _NODE:
                    nodes.append((_symbol(tables, sentence, item), item[3], item[4], pattern))
                for child in (right, left):
                    if child >= 0:
                        stack.append(child)
            spans.append((sentence, first, len(nodes)))
            regrets.append(derivations[top][0])
    return spans, regrets, nodes


@njit(cache=True)
def _k_best(tables: Tables, sentence: int, k: int) -> tuple[Any, Any]:
    edges = [(0.0, 0, _NONE, _NONE)][:0]
    derivations = [(0.0, 0, _NONE, 0, 0, 0)][:0]  # regret, meaning, item, pattern, children
    items = [(_ROOT, 0, 0, 0, tables.lengths[sentence])]
    numbers = {items[0]: 0}
    found = [[0][:0]]
    queues = [_open(tables, sentence, items[0], edges, k)]  # of (regret, edge, the rank of each child)
    requests = [(0, k - 1, np.inf)]  # an item, the rank wanted, and the regret past which it is of no use

    while requests:
        number, wanted, limit = requests[-1]
        queue = queues[number]
        if len(found[number]) > wanted or not queue or queue[0][0] > limit:
            requests.pop()
            continue
        promised, edge, left_rank, right_rank = queue[0]
        regret, pattern, left_item, right_item = edges[edge]
        left = right = -1
        missing = (-1, 0, 0.0)
        for side, (item, rank) in enumerate(((left_item, left_rank), (right_item, right_rank))):
            if item[0] < 0:
                continue
            if item not in numbers:
                numbers[item] = len(items)
                items.append(item)
                found.append([0][:0])
                queues.append(_open(tables, sentence, item, edges, k))
            child = numbers[item]
            if rank < len(found[child]):
                derivation = found[child][rank]
                left, right = (left, derivation) if side else (derivation, right)
                regret += derivations[derivation][0]
            else:
                missing = (child, rank, queues[child][0][0] if queues[child] else np.inf)
                regret += missing[2]

        if regret > promised:
            heapq.heappop(queue)
            if regret < np.inf:
                heapq.heappush(queue, (regret, edge, left_rank, right_rank))
        elif missing[0] >= 0:
            for rival in range(1, min(3, len(queue))):
                limit = min(limit, queue[rival][0])
            requests.append((missing[0], missing[1], missing[2] + max(0.0, limit - regret)))
        else:
            heapq.heappop(queue)
            meaning = derivations[left][1] if left >= 0 else 0
            if items[number][0] == _NODE:
                other = derivations[right][1] if right >= 0 else 0
                meaning = _meaning(tables, sentence, items[number], meaning, other)
            repeated = False
            for earlier in found[number]:
                repeated |= derivations[earlier][1] == meaning
            if not repeated:
                found[number].append(len(derivations))
                derivations.append((regret, meaning, items[number], pattern, left, right))
            if left >= 0 and right_rank == 0:
                heapq.heappush(queue, (regret, edge, left_rank + 1, 0))
            if right >= 0:
                heapq.heappush(queue, (regret, edge, left_rank, right_rank + 1))
    return found[0], derivations


@njit(cache=True)
def _meaning(tables: Tables, sentence: int, node: Item, left: int, right: int) -> int:
    """Hash what a node means, from its children's hashes."""
    fragment = tables.fragments[_symbol(tables, sentence, node)]
    mixed = 0
    for part in (fragment, node[3], node[4]) if fragment < 0 else (fragment, left, right):
        mixed = (mixed + part + 1) * 0x2545F4914F6CDD1D
        mixed ^= (mixed >> 29) & 0x7FFFFFFFF
    return mixed


@njit(cache=True)
def _open(tables: Tables, sentence: int, item: Item, edges: list[Edge], k: int) -> Any:
    """Append an item's edges, scored by regret, and return them as a queue."""
    first = len(edges)
    if item[0] == _ROOT:
        for symbol in range(len(tables.roots)):
            score = tables.inside[symbol, -1, _span(tables, 0, item[4]), sentence]
            score += tables.roots[symbol, sentence % tables.roots.shape[1]]
            _offer(edges, score, 0, (_NODE, symbol, tables.inside.shape[1] - 1, 0, item[4]), _NONE)
    elif item[0] == _NODE:
        _node(tables, sentence, item, edges)
    elif item[0] == _PADDED:
        _padded(tables, sentence, item, edges, True)
    else:
        _hole(tables, sentence, item, edges, True)

    best = ZERO
    for index in range(first, len(edges)):
        best = max(best, edges[index][0])
    queue = [(0.0, 0, 0, 0)][:0]
    for index in range(first, len(edges)):
        score, pattern, left, right = edges[index]
        edges[index] = (best - score, pattern, left, right)
        if k > 1 or (score == best and not queue):
            queue.append((best - score, index, 0, 0))
    heapq.heapify(queue)
    return queue


@njit(cache=True)
def _node(tables: Tables, sentence: int, item: Item, edges: list[Edge]) -> None:
    _, symbol, rounds, start, end = item
    patterns = tables.patterns[:, symbol, sentence % tables.patterns.shape[2]]
    if symbol >= tables.unary + tables.binary:
        _offer(edges, 0.0, 0, _NONE, _NONE)
    elif symbol < tables.unary:
        if rounds:
            child = (_HOLE, symbol, 4 * (rounds - 1), start, end)
            taken_back = tables.words[symbol, start, sentence] - tables.words[symbol, end, sentence]
            score = _hole(tables, sentence, child, edges, False) + taken_back
            _offer(edges, score + patterns[FIRST_UNARY], FIRST_UNARY, child, _NONE)
        for sides in range(1, 4):
            child = (_PADDED, symbol, sides | (_LEADS if sides & _LEFT else 0), start, end)
            score = _padded(tables, sentence, child, edges, False)
            _offer(edges, score + patterns[FIRST_UNARY + sides], FIRST_UNARY + sides, child, _NONE)
    else:
        for shape in range(16):
            if patterns[FIRST_BINARY + shape] < POSSIBLE:
                continue
            swapped, sides = shape >> 3, (shape >> 1) & 3
            sides |= _LEADS if sides & _LEFT else 0
            for split in range(start + 1, end):
                first = (_PADDED, symbol + swapped * tables.binary, sides, start, split)
                second = (_PADDED, symbol + (1 - swapped) * tables.binary, shape & 3, split, end)
                score = _padded(tables, sentence, second, edges, False) + patterns[FIRST_BINARY + shape]
                if score > POSSIBLE:
                    score += _padded(tables, sentence, first, edges, False)
                    left, right = (second, first) if swapped else (first, second)
                    _offer(edges, score, FIRST_BINARY + shape, left, right)


@njit(cache=True, inline="always")
def _padded(tables: Tables, sentence: int, item: Item, edges: list[Edge], record: bool) -> float:
    """Return the best placing of a child among its parent's words, and record every placing if asked."""
    _, slot, sides, start, end = item
    context = (sides & 3) % tables.holes.shape[1]
    best = ZERO
    for first in range(start + 1, end) if sides & _LEADS else range(start, start + 1):
        for last in range(first + 1, end) if sides & _RIGHT else range(end, end + 1):
            score = tables.holes[slot, context, _span(tables, first, last), sentence]
            best = max(best, score)
            if record:
                child = (_HOLE, slot, context + 4 * (tables.inside.shape[1] - 1), first, last)
                _offer(edges, score, 0, child, _NONE)
    return best


@njit(cache=True)
def _hole(tables: Tables, sentence: int, item: Item, edges: list[Edge], record: bool) -> float:
    """Return the best child of a slot over a span, and record every child if asked."""
    _, slot, variant, start, end = item
    span, rounds, column = _span(tables, start, end), variant >> 2, sentence % tables.edges.shape[2]
    best = ZERO
    for choice in range(len(tables.edges)):
        score = tables.edges[choice, slot, column]
        if score < POSSIBLE:
            continue
        symbol = tables.choices[choice, slot, sentence] if len(tables.choices) else choice
        score += tables.inside[symbol, rounds, span, sentence]
        if variant & _LEFT:
            score += tables.before[choice, slot, start, sentence]
        if variant & _RIGHT:
            score += tables.after[choice, slot, end - 1, sentence]
        best = max(best, score)
        if record:
            _offer(
                edges, score, 0, (_NODE, symbol, rounds if symbol < tables.unary else 0, start, end), _NONE
            )
    return best


@njit(cache=True, inline="always")
def _symbol(tables: Tables, sentence: int, node: Item) -> int:
    return int(tables.symbols[node[1], sentence % tables.symbols.shape[1]])


@njit(cache=True, inline="always")
def _span(tables: Tables, start: int, end: int) -> int:
    narrower = end - start - 1
    return int(narrower * tables.words.shape[1] - narrower * (narrower + 1) // 2 + start)


@njit(cache=True)
def _offer(edges: list[Edge], score: float, pattern: int, left: Item, right: Item) -> None:
    if score > POSSIBLE:
        edges.append((float(score), pattern, left, right))
