"""The demo's functions. Each takes names (a list, one name, or `all`) and gives a sorted list or a count.

The tables hold rounded figures for the planets, four dwarf planets, the best-known moons and some
spacecraft with their main encounters.
"""

import csv
from collections.abc import Callable
from pathlib import Path

Things = str | list[str]
_GRAVITATIONAL_CONSTANT = 6.674e-11

_FACTS = {
    row["name"]: {"kinds": "spacecraft"} | row
    for name in ("bodies.csv", "spacecraft.csv")
    for row in csv.DictReader(Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines())
}


def _names(things: Things) -> list[str]:
    if isinstance(things, str):
        return list(_FACTS) if things == "all" else [things]
    return things


def _cells(name: str, column: str) -> list[str]:
    cell = _FACTS[name].get(column)
    return cell.split(";") if cell else []


def _follow(things: Things, column: str) -> list[str]:
    return sorted({cell for name in _names(things) for cell in _cells(name, column)})


def _having(column: str, things: Things) -> list[str]:
    return sorted(name for name in _FACTS if set(_cells(name, column)).intersection(_names(things)))


def _measures(things: Things, column: str) -> dict[str, float]:
    return {name: float(cell) for name in _names(things) for cell in _cells(name, column)}


def _where(column: str, holds: Callable[[float], bool]) -> list[str]:
    return sorted(name for name, value in _measures("all", column).items() if holds(value))


def _above(things: Things, column: str, sign: int = 1) -> list[str]:
    bounds = [sign * bound for bound in _measures(things, column).values()]
    return _where(column, lambda value: sign * value > max(bounds)) if bounds else []


def _best(values: dict[str, float], sign: int = 1) -> list[str]:
    best = max((sign * value for value in values.values()), default=None)
    return sorted(name for name, value in values.items() if sign * value == best)


def _of_kind(kind: str) -> Callable[[Things], list[str]]:
    return lambda things: both(things, _having("kinds", kind))


def _measure(column: str) -> Callable[[Things], list[float]]:
    return lambda things: sorted(_measures(things, column).values())


def _superlative(column: str, sign: int) -> Callable[[Things], list[str]]:
    return lambda things: _best(_measures(things, column), sign)


def _years(things: Things) -> dict[str, float]:
    return _measures(things, "discovered") | _measures(things, "launched")


planet = _of_kind("planet")
dwarf_planet = _of_kind("dwarf planet")
moon = _of_kind("moon")
spacecraft = _of_kind("spacecraft")
rocky = _of_kind("rocky")
giant = _of_kind("giant")
ringed = _of_kind("ringed")

diameter = _measure("diameter_km")
mass = _measure("mass_kg")
distance = _measure("distance_km")
period = _measure("period_days")
temperature = _measure("temperature_c")

largest, smallest = _superlative("diameter_km", 1), _superlative("diameter_km", -1)
heaviest, lightest = _superlative("mass_kg", 1), _superlative("mass_kg", -1)
hottest, coldest = _superlative("temperature_c", 1), _superlative("temperature_c", -1)
farthest, nearest = _superlative("distance_km", 1), _superlative("distance_km", -1)


def count(things: Things) -> int:
    return len(_names(things))


def both(first: Things, second: Things) -> list[str]:
    return sorted(set(_names(first)) & set(_names(second)))


def without(things: Things, unwanted: Things) -> list[str]:
    return sorted(set(_names(things)) - set(_names(unwanted)))


def orbiting(hosts: Things) -> list[str]:
    return _having("orbits", hosts)


def orbited_by(satellites: Things) -> list[str]:
    return _follow(satellites, "orbits")


def visiting(bodies: Things) -> list[str]:
    return _having("visited", bodies)


def visited_by(craft: Things) -> list[str]:
    return _follow(craft, "visited")


def discoverer(bodies: Things) -> list[str]:
    return _follow(bodies, "discoverer")


def discovered_by(people: Things) -> list[str]:
    return _having("discoverer", people)


def atmosphere(bodies: Things) -> list[str]:
    """The main gas of each atmosphere."""
    return _follow(bodies, "atmosphere")


def rich_in(gases: Things) -> list[str]:
    return _having("atmosphere", gases)


def gravity(bodies: Things) -> list[float]:
    """Surface gravity in m/s², taking each body for a sphere at rest."""
    diameters = _measures(bodies, "diameter_km")
    return sorted(
        round(_GRAVITATIONAL_CONSTANT * kilograms / (500 * diameters[name]) ** 2, 3)
        for name, kilograms in _measures(bodies, "mass_kg").items()
    )


def discovery_year(bodies: Things) -> list[int]:
    return list(map(int, _follow(bodies, "discovered")))


def launch_year(craft: Things) -> list[int]:
    return list(map(int, _follow(craft, "launched")))


def earliest(things: Things) -> list[str]:
    """The first to be discovered or launched."""
    return _best(_years(things), -1)


def latest(things: Things) -> list[str]:
    return _best(_years(things))


def most_moons(bodies: Things) -> list[str]:
    return _best({name: count(moon(orbiting(name))) for name in _names(bodies)})


def larger_than(bodies: Things) -> list[str]:
    return _above(bodies, "diameter_km")


def smaller_than(bodies: Things) -> list[str]:
    return _above(bodies, "diameter_km", -1)


def heavier_than(bodies: Things) -> list[str]:
    return _above(bodies, "mass_kg")


def colder_than(bodies: Things) -> list[str]:
    return _above(bodies, "temperature_c", -1)


def beyond(bodies: Things) -> list[str]:
    """Whatever circles the same host farther out."""
    return both(_above(bodies, "distance_km"), orbiting(orbited_by(bodies)))


def inside(bodies: Things) -> list[str]:
    return both(_above(bodies, "distance_km", -1), orbiting(orbited_by(bodies)))


def diameter_over(kilometres: float) -> list[str]:
    return _where("diameter_km", lambda value: value > kilometres)


def diameter_under(kilometres: float) -> list[str]:
    return _where("diameter_km", lambda value: value < kilometres)


def discovered_in(year: int) -> list[str]:
    return _having("discovered", str(year))


def discovered_before(year: int) -> list[str]:
    return _where("discovered", lambda value: value < year)


def discovered_after(year: int) -> list[str]:
    return _where("discovered", lambda value: value > year)


def launched_in(year: int) -> list[str]:
    return _having("launched", str(year))


def launched_before(year: int) -> list[str]:
    return _where("launched", lambda value: value < year)


def launched_after(year: int) -> list[str]:
    return _where("launched", lambda value: value > year)
