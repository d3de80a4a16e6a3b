"""Evaluating FunQL. A value is an ordered list of items with duplicates; only the answer is a set."""

import operator
from collections.abc import Iterator
from functools import reduce

from semparse.domains.geoquery.database import Database, Item, is_number, number, without_state
from semparse.errors import ExecutionError
from semparse.meaning.notation import unquote
from semparse.meaning.tree import Tree

MAX_SUMMED = 200_000
"""The longest list, duplicates included, that may be built under `sum`."""

_CONSTANTS = {"stateid": 1, "riverid": 1, "placeid": 1, "countryid": 1, "cityid": 2}
_SUPERLATIVES: dict[str, tuple[str, int]] = {
    "largest": ("size", 1),
    "smallest": ("size", -1),
    "highest": ("elevation_1", 1),
    "lowest": ("elevation_1", -1),
    "longest": ("len", 1),
    "shortest": ("len", -1),
}
_UNCOUNTABLE = ("capital_1", "capital_2", "elevation_2")


class _Unsupported(Exception):
    """Part of the query is outside the evaluator's rules, which makes the whole answer empty."""


class Evaluator:
    def __init__(self, database: Database) -> None:
        self._database = database

    def answer(self, query: Tree) -> object:
        """Return the sorted set of numbers and items such as ["stateid", "texas"]."""
        try:
            items = self._value(_only_child(query)) if query.label == "answer" else []
        except _Unsupported:
            return []
        return [item[1] if is_number(item) else list(item) for item in sorted(items, key=_order)]

    def _value(self, tree: Tree, duplicates: bool = False) -> list[Item]:
        """Only `sum` can see duplicates. Dropping them everywhere else keeps long chains from blowing up."""
        items = self._items(tree, duplicates)
        return items if duplicates else list(dict.fromkeys(items))

    def _items(self, tree: Tree, duplicates: bool) -> list[Item]:
        label, children = tree
        database = self._database
        if label in _CONSTANTS:
            return [_constant(tree)]
        if label in ("exclude", "intersection") and len(children) == 2:
            combine = _exclude if label == "exclude" else _intersection
            return combine(self._value(children[0], duplicates), self._value(children[1]))
        child = _only_child(tree)
        if label in database.classes and child == Tree("all"):
            return database.classes[label]
        if label in database.filters:
            return self._filter(label, self._value(child, duplicates))
        if label in database.measures:
            return [number(value) for _, value in self._measure(label, self._value(child, duplicates))]
        if label in database.relations:
            return self._related(label, self._value(child, duplicates))
        if label == "each":
            return self._value(child, duplicates)
        return self._aggregate(label, child)

    def _aggregate(self, label: str, child: Tree) -> list[Item]:
        if label == "count":
            return [number(len(self._value(child)))]
        if label == "sum":
            items = self._value(child, duplicates=True)
            if not all(map(is_number, items)):
                raise ExecutionError("sum needs numbers")
            # Plain addition from the left: the built-in sum rounds differently from Python 3.12 on.
            return [number(reduce(operator.add, [item[1] for item in items], 0))]
        if label in ("most", "fewest"):
            return _extreme(self._counts(child), 1 if label == "most" else -1)
        if label.removesuffix("_one") not in _SUPERLATIVES:
            raise _Unsupported
        measure, sign = _SUPERLATIVES[label.removesuffix("_one")]
        if label.endswith("_one"):
            measure, child = child.label, _only_child(child)
        if measure not in self._database.measures:
            raise _Unsupported
        return _extreme(self._measure(measure, self._value(child)), sign)

    def _filter(self, name: str, items: list[Item]) -> list[Item]:
        members = self._database.filters[name]
        return [members[item][0] for item in items if item in members]

    def _measure(self, name: str, items: list[Item]) -> Iterator[tuple[Item, float]]:
        table = self._database.measures[name]
        for item in items:
            if item in table:
                yield table[item]
            elif name == "size" and is_number(item):
                yield item, item[1]

    def _related(self, name: str, items: list[Item]) -> list[Item]:
        table = self._database.relations[name]
        related: list[Item] = []
        for item in items:
            related += table.get(item, ())
            if len(related) > MAX_SUMMED:
                raise ExecutionError(f"the sum ranges over more than {MAX_SUMMED} items")
        return related

    def _counts(self, tree: Tree) -> Iterator[tuple[Item, float]]:
        """Read `filter(...relation(X))`, and count the distinct related items of each item of X."""
        filters = []
        while tree.label in self._database.filters:
            filters.append(tree.label)
            tree = _only_child(tree)
        if tree.label in self._database.measures:
            raise ExecutionError(f"most and fewest cannot count {tree.label}")
        if tree.label not in self._database.relations or tree.label in _UNCOUNTABLE:
            raise _Unsupported
        for item in self._value(_only_child(tree)):
            related = self._related(tree.label, [item])
            for name in filters:
                related = self._filter(name, related)
            yield item, len(set(related))


def _only_child(tree: Tree) -> Tree:
    if len(tree.children) != 1:
        raise _Unsupported
    return tree.children[0]


def _constant(tree: Tree) -> Item:
    if len(tree.children) != _CONSTANTS[tree.label] or any(child.children for child in tree.children):
        raise _Unsupported
    name, *states = (child.label for child in tree.children)
    return (tree.label, unquote(name), *(None if state == "_" else unquote(state) for state in states))


def _extreme(scored: Iterator[tuple[Item, float]], sign: int) -> list[Item]:
    best = max(scored, key=lambda pair: sign * pair[1], default=None)
    return [best[0]] if best else []


def _exclude(items: list[Item], others: list[Item]) -> list[Item]:
    exact, namesakes = set(others), set(map(without_state, others))
    return [item for item in items if item not in namesakes and exact.isdisjoint((item, without_state(item)))]


def _intersection(items: list[Item], others: list[Item]) -> list[Item]:
    """A city of unknown state, on either side, becomes its first match on the other."""
    matches = {key: other for other in reversed(others) for key in (other, without_state(other))}
    unbound = {other for other in others if other[-1] is None}
    for item in items:
        if (key := without_state(item)) in unbound:
            unbound.remove(key)
            matches[item] = item
    return [matches[item] for item in items if item in matches]


def _order(item: Item) -> tuple[object, ...]:
    """Prolog's standard order: numbers, then terms by arity, name and arguments."""
    return (0, item[1], item[0]) if is_number(item) else (len(item), *(field or "" for field in item))
