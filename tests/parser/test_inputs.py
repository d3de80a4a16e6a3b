import pytest

from semparse.data.corpus import Entity
from semparse.errors import DataError, SettingsError
from semparse.parser.inputs import as_entities, as_executor


def test_entities_come_as_names_rows_or_records():
    rows = ["Mars", ("Io", "io"), {"type": "moon", "constant": "luna", "name": "the Moon", "note": ""}]
    assert as_entities(rows) == [("Mars", "Mars", ""), Entity("Io", "io"), ("the Moon", "luna", "moon")]


def test_a_type_never_stands_in_for_a_missing_constant():
    with pytest.raises(DataError, match="entity 1"):
        as_entities([{"name": "Mars", "type": "planet"}])


def test_an_unknown_executor_is_refused_before_its_first_use():
    with pytest.raises(SettingsError, match="demo, geoquery"):
        as_executor("geo")
