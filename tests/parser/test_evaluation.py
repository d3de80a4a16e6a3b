import pytest

import semparse

PAIRS = [("lights on", "lights(on=True)"), ("lights off", "lights(on=False)")] * 3


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    semparse.train(PAIRS).save(path := tmp_path_factory.mktemp("model"))
    return path


def test_truth_values_reach_the_executor_as_such(folder):
    parser = semparse.load(folder, {"lights": lambda on: [on]})
    assert isinstance(parser, semparse.Parser)
    assert [parser.answer(sentence) for sentence, _ in PAIRS[:2]] == [[True], [False]]


def test_an_executor_that_runs_nothing_gets_no_score(folder):
    with pytest.raises(semparse.ExecutionError, match=r"none of the gold meanings.*'lights'"):
        semparse.load(folder, {"light": print}).evaluate(PAIRS)


def test_commands_that_return_nothing_are_right_only_if_exact(folder):
    parser = semparse.load(folder, {"lights": lambda on: None})
    assert parser.evaluate([PAIRS[0], ("lights on", "lights(on=False)")])["answer"]["recall"] == 50


def test_what_is_not_text_is_refused_without_losing_the_batch(folder):
    parser = semparse.load(folder)
    assert [parse and parse.meaning for parse in parser.parse_many([None, "lights on"])] == [
        None,
        PAIRS[0][1],
    ]
    with pytest.raises(semparse.SentenceError, match="must be a string"):
        parser.parse(["lights on"])
