"""Tree edit distance (Zhang and Shasha 1989), the loss of the latent perceptron."""

from collections import Counter
from functools import lru_cache
from operator import attrgetter

import zss

from semparse.meaning.tree import Tree

Trees = tuple[Tree, ...]


@lru_cache(maxsize=1 << 15)
def edit_distance(first: Tree, second: Tree) -> int:
    """Count the fewest nodes to insert, delete or rename."""
    if first == second:
        return 0
    # zss takes milliseconds, so first drop what the trees share at the edges, and see if two bounds meet.
    if first.label == second.label:
        left, right = _without_shared_ends(first.children, second.children)
        if len(left) == len(right) == 1:
            return edit_distance(left[0], right[0])
        first, second = Tree(first.label, left), Tree(second.label, right)
    ours, theirs = (Counter([node.label for node in tree.nodes()]) for tree in (first, second))
    at_least = max(ours.total(), theirs.total()) - (ours & theirs).total()
    if _at_most(first, second) == at_least:
        return at_least
    # The costs are spelled out because zss's defaults depend on what else is installed.
    return int(
        zss.distance(
            first,
            second,
            attrgetter("children"),
            insert_cost=lambda node: 1,
            remove_cost=lambda node: 1,
            update_cost=lambda old, new: int(old.label != new.label),
        )
    )


def _without_shared_ends(first: Trees, second: Trees) -> tuple[Trees, Trees]:
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    while first and second and first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    return first, second


@lru_cache(maxsize=1 << 15)
def _at_most(first: Tree, second: Tree) -> int:
    """Edit from the top down (Selkow 1977), with the option to cut out a node that has one child."""
    if first == second:
        return 0
    costs = [0]
    for child in second.children:
        costs.append(costs[-1] + _size(child))
    for ours in first.children:
        above, costs = costs, [costs[0] + _size(ours)]
        for index, theirs in enumerate(second.children):
            paired = above[index] + _at_most(ours, theirs)
            costs.append(min(paired, above[index + 1] + _size(ours), costs[-1] + _size(theirs)))
    best = costs[-1] + (first.label != second.label)
    if first.label != second.label:
        for wrapped, other in ((first, second), (second, first)):
            if len(wrapped.children) == 1:
                best = min(best, 1 + _at_most(wrapped.children[0], other))
    return best


@lru_cache(maxsize=1 << 15)
def _size(tree: Tree) -> int:
    return 1 + sum(map(_size, tree.children))
