import pytest

from semparse.ccg.grammar.types import Types
from semparse.errors import DataError


@pytest.mark.parametrize(
    ("first", "second", "compatible"),
    [("city", "place", True), ("place", "city", True), ("city", "river", False), ("city", "e", True)],
)
def test_types_are_compatible_along_the_hierarchy(first, second, compatible):
    types = Types.fit("(place (city place) // a comment\n (river place))", f"((big {first} t))", [])
    accepted = types.masks("big", 1, "plain", "")[1][0]
    assert bool(accepted & types.masks(f"x:{second}", 0, "plain", "")[0]) == compatible


def test_a_malformed_type_list_is_an_error():
    with pytest.raises(DataError, match="types"):
        Types.fit("(place (city place)", "", [])
