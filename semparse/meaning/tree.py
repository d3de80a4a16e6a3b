"""The one shape that every meaning takes, whatever notation it was written in."""

from collections.abc import Iterator
from typing import NamedTuple


class Tree(NamedTuple):
    """A function with its arguments, or a constant.

    Labels are as the user wrote them, quotes included. A keyword argument is a node `key=` with one
    child, and a list is a node `[]`.
    """

    label: str
    children: tuple["Tree", ...] = ()

    def nodes(self) -> Iterator["Tree"]:
        """Yield every subtree in pre-order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))


HOLE = Tree("\0")
"""Stands in a tree for a part still to be filled in. No notation can spell it."""


class Production(NamedTuple):
    """A typed fragment of a meaning. `slots` gives the type of each HOLE in `template`, in pre-order."""

    type: str
    template: Tree
    slots: tuple[str, ...] = ()
