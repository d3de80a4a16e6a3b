"""Slots, the places where a meaning's parts stand, and sets of things that belong together."""

from collections.abc import Iterator
from typing import NamedTuple

from semparse.hybrid.grammar.arguments import POSITION, Arguments
from semparse.meaning.tree import Tree

ROOT = "Root"


class Place(NamedTuple):
    slot: str
    tree: Tree


def children_of(place: Place, arguments: Arguments) -> list[Place]:
    label, children = place.tree
    if label in arguments:
        return [Place(f"{label}.*", child) for child in children]
    if label.startswith(POSITION):
        return [Place(f"{place.slot[:-1]}{int(label.removeprefix(POSITION))}", children[0])]
    return [Place(f"{label}.{index}", child) for index, child in enumerate(children)]


def places_in(meaning: Tree, arguments: Arguments) -> Iterator[Place]:
    stack = [Place(ROOT, meaning)]
    while stack:
        yield (place := stack.pop())
        stack += reversed(children_of(place, arguments))


class Partition:
    """Union-find. A set is named after the member that was seen first."""

    def __init__(self) -> None:
        self._parents: dict[str, str] = {}
        self._order: dict[str, int] = {}

    def find(self, member: str) -> str:
        self._order.setdefault(member, len(self._order))
        while (parent := self._parents.get(member, member)) != member:
            self._parents[member] = self._parents.get(parent, parent)
            member = parent
        return member

    def join(self, first: str, second: str) -> None:
        older, newer = sorted((self.find(first), self.find(second)), key=self._order.__getitem__)
        self._parents[newer] = older
