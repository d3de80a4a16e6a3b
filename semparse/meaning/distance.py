"""Tree edit distance (Zhang and Shasha 1989), the loss of the latent perceptron."""

from functools import lru_cache
from operator import attrgetter

import zss

from semparse.meaning.tree import Tree


@lru_cache(maxsize=1 << 16)
def edit_distance(first: Tree, second: Tree) -> int:
    """Count the fewest nodes to insert, delete or rename."""
    if first == second:
        return 0
    # What both trees have in common at the top costs nothing, and zss is slow.
    if first.label == second.label and len(first.children) == len(second.children) == 1:
        return edit_distance(first.children[0], second.children[0])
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
