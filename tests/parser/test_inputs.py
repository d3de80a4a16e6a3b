import pytest

from semparse.data.corpus import Entity
from semparse.errors import DataError, SettingsError
from semparse.meaning.language import Language
from semparse.parser.inputs import as_entities, as_examples, as_executor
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


def test_swapped_pairs_and_a_lone_row_are_refused():
    with pytest.raises(DataError, match="sentence comes first"):
        as_examples([("stop()", "stop"), ("play('a')", "play a")])
    with pytest.raises(DataError, match="one entity or several names"):
        as_entities(("snug", "living_room"))


def test_settings_may_be_nested_and_a_near_miss_is_named():
    assert choose_settings(Language(), {"learner": {"epochs": 3}}).learner.epochs == 3
    for key in ("epochs", "learner.epoch"):
        with pytest.raises(SettingsError, match=r"did you mean learner\.epochs"):
            choose_settings(Language(), {key: 3})
