"""The one shape that every meaning takes, whatever notation it was written in."""

from collections.abc import Iterator
from typing import Any, NamedTuple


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

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Tree":
        """Rebuild a tree that `json` wrote as nested lists."""
        return cls(fields[0], tuple(map(cls.from_json, fields[1])))


HOLE = Tree("\0")
"""Stands in a tree for a part still to be filled in. No notation can spell it."""


class Production(NamedTuple):
    """A typed fragment of a meaning. `slots` gives the type of each HOLE in `template`, in pre-order."""

    type: str
    template: Tree
    slots: tuple[str, ...] = ()
