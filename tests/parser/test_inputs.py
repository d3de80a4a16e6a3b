import pytest

from semparse.data.corpus import Entity
from semparse.errors import DataError, SettingsError
from semparse.meaning.language import Language
from semparse.parser.inputs import as_entities, as_executor
from semparse.parser.settings import choose_settings


def test_entities_come_as_names_rows_or_records():
    rows = ["Mars", ("Io", "io"), {"type": "moon", "constant": "luna", "name": "the Moon", "note": ""}]
    assert as_entities(rows) == [("Mars", "Mars", ""), Entity("Io", "io"), ("the Moon", "luna", "moon")]


def test_a_type_never_stands_in_for_a_missing_constant():
    with pytest.raises(DataError, match="entity 1"):
        as_entities([{"name": "Mars", "type": "planet"}])


def test_an_unknown_executor_is_refused_before_its_first_use():
    with pytest.raises(SettingsError, match="demo, geoquery"):
        as_executor("geo")


def test_a_voter_is_of_the_same_model_unless_it_says_otherwise():
    changes = {"ensemble.others": ["learner=mira", "model=hybrid"]}
    settings = choose_settings(Language(lambdas=True), changes)
    assert [voter.model.name for voter in settings.voters()] == ["fubl", "hybrid"]


@pytest.mark.parametrize("features", [["wrod"], [["word"]]])
def test_a_mistyped_feature_is_refused_before_training(features):
    with pytest.raises(SettingsError, match=r"model\.features"):
        choose_settings(Language(), {"model.features": features}).check()
