"""The facts of Geobase as look-up tables. Their order matters: the first match and the first tie win."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

Item = tuple[Any, ...]
"""A kind and its fields: ("stateid", "texas"), ("cityid", "austin", "tx"), ("int", 5) or ("float", 5.0).

A city's state may be None, which matches any. Numbers carry their kind since 5 and 5.0 are different items.
"""
Table = dict[Item, list[Item]]

_USA: Item = ("countryid", "usa")
_MAJOR_POPULATION, _MAJOR_LENGTH = 150_000, 750


def number(value: float) -> Item:
    return (type(value).__name__, value)


def is_number(item: Item) -> bool:
    return item[0] in ("int", "float")


def without_state(item: Item) -> Item:
    return (*item[:2], None) if item[0] == "cityid" else item


class Database:
    def __init__(self, geobase: str) -> None:
        facts: dict[str, list[Any]] = defaultdict(list)
        for predicate, fields in re.findall(r"^(\w+)(\(.*\))\.", geobase, re.MULTILINE):
            facts[predicate].append(ast.literal_eval(fields))

        states = [("stateid", row[0]) for row in facts["state"]]
        capitals = [("cityid", row[2], row[1]) for row in facts["state"]]
        state_populations = [(("stateid", row[0]), float(row[3])) for row in facts["state"]]
        areas = [(("stateid", row[0]), float(row[4])) for row in facts["state"]]
        densities = [(("stateid", row[0]), row[3] / row[4]) for row in facts["state"]]
        city_populations = [(("cityid", row[2], row[1]), row[3]) for row in facts["city"]]
        lengths = [(("riverid", row[0]), row[1]) for row in facts["river"]]
        high_points = [(("stateid", row[0]), ("placeid", row[2])) for row in facts["highlow"]]
        low_points = [(("stateid", row[0]), ("placeid", row[4])) for row in facts["highlow"]]
        elevations = [(("placeid", row[at]), row[at + 1]) for at in (4, 2) for row in facts["highlow"]]
        cities, rivers = [city for city, _ in city_populations], [river for river, _ in lengths]
        places = [place for _, place in high_points + low_points]
        major: list[Item] = [city for city, population in city_populations if population > _MAJOR_POPULATION]
        major += [river for river, length in lengths if length > _MAJOR_LENGTH]

        self.classes: dict[str, list[Item]] = {
            "state": [*states],
            "city": [*cities],
            "river": [*rivers],
            "capital": [*capitals],
            "place": [*places],
            "mountain": [*places],
            "lake": [("atom", row[0]) for row in facts["lake"]],
        }
        self.filters = {
            name: _first((item, item) for item in members)
            for name, members in {**self.classes, "major": major}.items()
        }
        """For each class, the member that an item matches."""

        measures: dict[str, Iterable[tuple[Item, float]]] = {
            "population_1": [*state_populations, *city_populations],
            "area_1": areas,
            "density_1": densities,
            "len": lengths,
            "elevation_1": elevations,
            "size": [*areas, *city_populations, *lengths, *elevations],
        }
        self.measures = {name: _first(rows) for name, rows in measures.items()}
        """For each measure, the item that an item matches and its value."""

        traverse = [(("riverid", row[0]), ("stateid", state)) for row in facts["river"] for state in row[2]]
        located = [
            *((item, _USA) for item in [*cities, *states, *rivers, *places]),
            *((city, ("stateid", row[0])) for city, row in zip(cities, facts["city"], strict=True)),
            *((place, state) for state, place in high_points + low_points),
            *traverse,
        ]
        pairs: dict[str, Iterable[tuple[Item, Item]]] = {
            "loc": located,
            "traverse": traverse,
            "next_to": [
                (("stateid", row[0]), ("stateid", near)) for row in facts["border"] for near in row[2]
            ],
            "high_point": [(_USA, ("placeid", "mount mckinley")), *high_points],
            "low_point": [(_USA, ("placeid", "death valley")), *low_points],
            "capital": list(zip(states, capitals, strict=True)),
            "higher": [(one, other) for one, high in elevations for other, low in elevations if high > low],
            "lower": [(one, other) for one, low in elevations for other, high in elevations if high > low],
        }
        self.relations: dict[str, Table] = {
            "longer": _index(
                (one, other) for one, short in lengths for other, long in lengths if long > short
            ),
            "elevation_2": _index((number(elevation), place) for place, elevation in elevations),
        }
        for name, rows in pairs.items():
            self.relations[f"{name}_1"] = _index(rows)
            self.relations[f"{name}_2"] = _index((second, first) for first, second in rows)


def _index(rows: Iterable[tuple[Item, Item]]) -> Table:
    table: Table = {}
    for item, value in rows:
        for key in {item, without_state(item)}:
            table.setdefault(key, []).append(value)
    return table


def _first(rows: Iterable[tuple[Item, Any]]) -> dict[Item, tuple[Item, Any]]:
    return {key: found[0] for key, found in _index((row[0], row) for row in rows).items()}
