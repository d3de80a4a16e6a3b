import json

import pytest
from typer.testing import CliRunner

import semparse
from semparse.cli import app
from semparse.parser.explaining.explanation import strongest_features
from semparse.parser.registry import MODELS
from tests.experiment.toy import MARKUP, TEST, TOWNS, TRAIN, write_examples

QUICK = {"learner.epochs": 3, "calibration_share": 0}
LAMBDAS = [
    (f"{thing} {place} {town}", f"(lambda $0 e (and ({thing} $0) ({place} $0 {town}:c)))")
    for town in TOWNS
    for thing in ("hotels", "parks")
    for place in ("in", "near")
]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explained") / "model"
    semparse.train(TRAIN, settings=QUICK).save(folder)
    return folder


@pytest.mark.parametrize("model", MODELS)
def test_the_reasons_add_up_to_the_margin(model):
    examples = TRAIN if model == "hybrid" else LAMBDAS
    parser = semparse.train(examples, model=model, settings=QUICK)
    sentence, meaning = examples[2]
    explanation = parser.explain(sentence.title())
    assert explanation.parse.meaning == meaning
    assert sum(effect for _, effect in explanation.reasons) == pytest.approx(explanation.margin, abs=1e-3)
    assert sentence.title().split() in [
        line.replace("∅", "").split() for line in explanation.text(200).splitlines()
    ]


def test_the_word_that_decided_comes_first(saved):
    explanation = semparse.load(saved).explain("weather near lima")
    assert explanation.margin > 0
    assert explanation.reasons[0].feature.split(" &")[0] in ("word=weather", "word=near")


def test_a_parse_draws_itself_in_a_notebook(saved):
    parse = semparse.load(saved).parse(MARKUP)
    assert parse.drawing.html() in parse._repr_html_() and "<img" not in parse._repr_html_()


def test_the_strongest_feature_is_the_largest_weight(saved):
    head = semparse.load(saved).model.head
    strongest = strongest_features(head, 2)
    template, features = next(iter(strongest.items()))
    assert f"{template}={features[0][0]}" == head.describe(int(head.weight.argmax()))
    (_, first), (_, second) = strongest["word"]
    assert first >= second > 0


def test_explain_command(saved, tmp_path):
    page = tmp_path / "why.html"
    result = CliRunner().invoke(app, ["explain", str(saved), MARKUP, "--html", str(page)])
    assert "Runner-up" in result.stdout and "┌" in result.stdout
    assert "&lt;img" in page.read_text() and "<img" not in page.read_text()
    unwritable = CliRunner().invoke(app, ["explain", str(saved), "hotels in lima", "--html", str(tmp_path)])
    assert isinstance(unwritable.exception, semparse.SemparseError)


def test_eval_command_lists_errors_by_kind(saved, tmp_path):
    arguments = ["eval", str(saved), str(write_examples(tmp_path / "test.json", TEST))]
    assert "missing function: 1\n  hotels in oslo\n" in CliRunner().invoke(app, arguments).stdout
    metrics = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert metrics["errors"] == {"wrong value": 1, "missing function": 1, "wrong function": 1, "refused": 1}
