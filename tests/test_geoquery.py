"""The main job on the real corpus, with less training."""

import json
from dataclasses import replace

import pytest

import semparse
from semparse.data.corpus import Split
from semparse.experiment import run as running
from semparse.hybrid.induction import induce
from semparse.launch.config import compose_settings
from semparse.parser.prepare import prepare

QUICK = ["data.split=tune", "data.fold=0", "learner.epochs=2", "calibration_share=0", "progress=false"]


def run(folder, *overrides):
    metrics = running.run(compose_settings([*overrides, *QUICK]), folder)
    lines = (folder / "predictions.jsonl").read_text(encoding="utf-8").splitlines()
    return metrics, [(row["meaning"], row["confidence"]) for row in map(json.loads, lines)]


@pytest.fixture(scope="module")
def main_job(public_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("geo")
    return folder, *run(folder, "+exp=geo880_lvp")


def test_the_saved_model_reads_questions_as_typed_and_knows_every_name(main_job):
    folder, metrics, _ = main_job
    assert metrics["answer"]["recall"] > 80
    assert metrics["underivable"] == 0
    parser = semparse.load(next(folder.rglob("model")))
    assert (
        parser.parse("Which states border New Mexico?").meaning
        == "answer(state(next_to_2(stateid('new mexico'))))"
    )
    assert parser.answer("How many people live in Shreveport?") == [205820]


def test_the_test_meanings_change_no_prediction(main_job, tmp_path, monkeypatch):
    load = running.load_corpus

    def scrambled(data):
        corpus = load(data)
        splits = [
            Split(train, [each._replace(meaning="answer(new(1))", productions=()) for each in test])
            for train, test in corpus.splits
        ]
        return replace(corpus, splits=splits)

    monkeypatch.setattr(running, "load_corpus", scrambled)
    metrics, predictions = run(tmp_path, "+exp=geo880_lvp")
    assert metrics["exact"]["recall"] == 0
    assert predictions == main_job[2]


def test_ext_keeps_few_symbols_and_nearly_every_parse(main_job, tmp_path):
    _, predictions = run(tmp_path, "+exp=geo880_lvp_ext")
    assert sum(ours[0] == whole[0] for ours, whole in zip(predictions, main_job[2], strict=True)) >= 55
    parser = semparse.load(next(tmp_path.rglob("model")))
    forest = parser.model.forest([parser.tokenizer.sentence("what rivers run through texas")])
    assert forest.keep.sum() < len(forest.keep) / 3
    forest.keep[:] = False  # nothing parses, so the whole grammar must take over
    assert (
        parser.language.write(forest.best(1)[0][0].meaning) == "answer(river(traverse_2(stateid('texas'))))"
    )


def test_joint_training_adds_no_translation_of_a_test_sentence(public_data):
    def splits(*overrides):
        return running.load_corpus(compose_settings(["+exp=geo880_lvp", *overrides]).data).splits[0]

    english, german, joint = splits(), splits("data.lang=de"), splits("data.also=[de]")
    assert (joint.train, joint.test) == ([*english.train, *german.train], english.test)


def test_unseen_rules_only_recombine_seen_functions_and_types(public_data):
    corpus = running.load_corpus(compose_settings(["+exp=geo880_lvp"]).data)
    data = prepare(corpus.splits[0].train, corpus.domain)
    seen, widened = induce(data).rules, induce(data, unseen=True).rules
    assert set(seen) < set(widened)
    assert {rule.template for rule in widened} == {rule.template for rule in seen}
    assert {rule.type for rule in widened} == {rule.type for rule in seen}
