"""What every model's forests must do, under every learner."""

import json
import subprocess
import sys
from itertools import product

import pytest
import torch

import semparse
from semparse.data.corpus import Domain, Entity, Example
from semparse.parser.prepare import prepare
from semparse.parser.registry import LEARNERS, MODELS
from semparse.parser.settings import choose_settings
from semparse.parser.training import Watch, train

NAMES = ["mars", "venus", "saturn", "io"]
SHAPES = [
    ("moons of {}", "moons({})"),
    ("size of {}", "size({})"),
    ("count moons of {}", "count(moons({}))"),
    ("largest moons of {}", "largest(moons({}))"),
    ("size of largest moons of {}", "size(largest(moons({})))"),
]
PAIRS = [(sentence.format(name), meaning.format(name)) for name in NAMES for sentence, meaning in SHAPES]
TRAIN, HELD_OUT = PAIRS[:-3], PAIRS[-3:]
ENTITIES = [Entity(name, name) for name in NAMES]


@pytest.fixture(scope="module")
def data():
    return prepare([Example(*pair) for pair in TRAIN], Domain(ENTITIES))


@pytest.fixture(scope="module", params=list(product(MODELS, LEARNERS)), ids="-".join)
def settings(request, data):
    model, learner = request.param
    changes = {"learner.epochs": 8, "learner.batch_size": 2, "calibration_share": 0}
    return choose_settings(data.language, {"model": model, "learner": learner, **changes})


@pytest.fixture(scope="module")
def parser(data, settings):
    return train(data, settings).parser


@pytest.fixture
def sentences(data):
    return [data.tokenizer.sentence(sentence) for sentence, _ in [*TRAIN[:3], *HELD_OUT]]


def test_learns_new_combinations(parser):
    assert [parser.parse(sentence).meaning for sentence, _ in HELD_OUT] == [
        meaning for _, meaning in HELD_OUT
    ]


def test_best_is_sorted_and_distinct(parser, sentences):
    for found in parser.model.forest(sentences).best(5):
        assert 1 <= len(found) <= 5
        assert len({parser.language.canonical(each.meaning) for each in found}) == len(found)
        assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)


def test_features_rescore_to_the_score(parser, sentences):
    weights = parser.model.head.weight.view(-1)
    for found in parser.model.forest(sentences).best(3):
        for each in found:
            assert weights[each.features()].sum().item() == pytest.approx(each.score, abs=1e-3)


def test_constrained_keeps_only_its_meaning(parser, sentences):
    forest = parser.model.forest(sentences)
    best = [found[0] for found in forest.best(1)]
    constrained = forest.constrained([each.meaning for each in best])
    for free, (found,) in zip(best, constrained.best(3), strict=True):
        assert found.meaning == free.meaning
        assert found.score == pytest.approx(free.score, abs=1e-3)
    scores = torch.tensor([each.score for each in best])
    assert (scores <= constrained.log_partition() + 1e-3).all()
    assert (constrained.log_partition() <= forest.log_partition() + 1e-3).all()


def test_an_underivable_meaning_has_an_empty_forest(parser, sentences):
    forest = parser.model.forest(sentences[:1]).constrained([parser.language.read("rings(pluto)")])
    assert list(forest.best(1)[0]) == []
    assert forest.log_partition().item() == -torch.inf


def test_a_batch_equals_one_at_a_time(parser, sentences):
    together = parser.model.forest(sentences)
    for sentence, found, total in zip(sentences, together.best(3), together.log_partition(), strict=True):
        alone = parser.model.forest([sentence])
        assert [each.score for each in alone.best(3)[0]] == pytest.approx(
            [each.score for each in found], abs=1e-3
        )
        assert alone.log_partition().item() == pytest.approx(total.item(), abs=1e-3)


def test_gradient_matches_finite_differences(parser, sentences):
    model, step = parser.model, 0.02
    total = model.forest(sentences).log_partition().sum()
    gradient = torch.autograd.grad(total, model.head.bag.weight)[0].to_dense().view(-1)
    weights = model.head.weight.view(-1)
    for index in gradient[model.head.width :].abs().topk(8).indices + model.head.width:
        original, totals = weights[index].item(), []
        for change in (step, -step):
            weights[index] = original + change
            totals.append(model.forest(sentences).log_partition().sum().item())
        weights[index] = original
        assert (totals[0] - totals[1]) / (2 * step) == pytest.approx(
            gradient[index].item(), rel=0.03, abs=0.03
        )


def test_steps_tile_the_sentence(parser):
    def check(step):
        assert all(step.start <= child.start < child.end <= step.end for child in step.children)
        assert all(
            left.end <= right.start for left, right in zip(step.children, step.children[1:], strict=False)
        )
        for child in step.children:
            check(child)

    root = parser.parse(HELD_OUT[-1][0]).derivation
    assert (root.start, root.end) == (0, 6)
    check(root)


def test_parsing_changes_nothing(parser):
    before = json.dumps(parser.model.state()), parser.model.head.weight.clone()
    first, _, again = (
        parser.parse(text) for text in (HELD_OUT[0][0], "size of unseen words mars", HELD_OUT[0][0])
    )
    assert (first.meaning, first.score, first.confidence) == (again.meaning, again.score, again.confidence)
    assert json.dumps(parser.model.state()) == before[0]
    assert torch.equal(parser.model.head.weight, before[1])


def test_new_names_work_without_retraining(parser, tmp_path):
    parser.save(tmp_path)
    loaded = semparse.load(tmp_path)
    loaded.add_entities({"the red giant": "betelgeuse"})
    assert loaded.parse("Size of the Red Giant?").meaning == "size(betelgeuse)"


def test_a_killed_run_resumes_to_the_same_weights(data, settings, parser, tmp_path):
    def kill(epoch):
        if epoch.number == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(data, settings, watch=Watch(checkpoints=tmp_path, on_epoch=kill))
    seen = []
    resumed = train(data, settings, watch=Watch(checkpoints=tmp_path, on_epoch=seen.append)).parser
    assert [epoch.number for epoch in seen] == [6, 7, 8]
    assert resumed.model.head.names == parser.model.head.names
    assert torch.equal(resumed.model.head.weight, parser.model.head.weight)


IN_A_NEW_PROCESS = """
import json, sys, semparse
for name in sys.argv[3:]:
    pairs, names, texts = json.loads(sys.argv[2])
    model, learner = name.split("-")
    changes = {"learner.epochs": 2, "learner.batch_size": 2}
    parser = semparse.train(pairs, names, model=model, learner=learner, settings=changes)
    parser.save(f"{sys.argv[1]}/{name}-again")
    parses = semparse.load(f"{sys.argv[1]}/{name}").parse_many(texts)
    print(json.dumps([[each.meaning, each.score, each.confidence] for each in parses]))
"""


@pytest.mark.filterwarnings("ignore:.*cannot be derived")
@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_a_new_process_trains_and_parses_identically(tmp_path, monkeypatch, hash_seed):
    names, texts, expected = [], [sentence for sentence, _ in TRAIN[:5]], []
    for model, learner in product(MODELS, LEARNERS):
        changes = {"learner.epochs": 2, "learner.batch_size": 2}
        parser = semparse.train(TRAIN, ENTITIES, model=model, learner=learner, settings=changes)
        names.append(f"{model}-{learner}")
        parser.save(tmp_path / names[-1])
        expected.append([[each.meaning, each.score, each.confidence] for each in parser.parse_many(texts)])
    monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
    command = [sys.executable, "-c", IN_A_NEW_PROCESS, tmp_path, json.dumps([TRAIN, ENTITIES, texts]), *names]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert list(map(json.loads, output.splitlines())) == expected
    for name in names:
        assert (tmp_path / name / "model.json").read_text() == (
            tmp_path / f"{name}-again/model.json"
        ).read_text()
