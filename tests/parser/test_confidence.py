import numpy as np
import pytest
from scipy.special import expit

import semparse
from semparse.parser.confidence import Calibration
from tests.contract.test_forests import ENTITIES, HELD_OUT, TRAIN


def test_calibration_recovers_a_known_curve():
    rng = np.random.default_rng(0)
    odds = rng.normal(2, 4, 20_000)
    fitted, _ = Calibration.fit(odds, rng.random(len(odds)) < expit(0.4 * odds - 1))
    assert (fitted.slope, fitted.shift) == pytest.approx((0.4, -1), abs=0.05)


@pytest.mark.parametrize("learner", ["mira", "likelihood"])
def test_familiar_sentences_score_high_and_other_topics_low(learner):
    parser = semparse.train(TRAIN * 3, ENTITIES, learner=learner)
    assert min(parse.confidence for parse in parser.parse_many(text for text, _ in HELD_OUT)) > 0.6
    assert parser.parse("order me a pizza").confidence < 0.1
    assert parser.parse("order me a pizza", min_confidence=0.5) is None


def test_an_ensemble_votes_and_survives_saving(tmp_path):
    changes = {"ensemble.seeds": 2, "ensemble.others": ["learner=likelihood"], "ensemble.explained_words": 1}
    parser, alone = semparse.train(TRAIN, ENTITIES, settings=changes), semparse.train(TRAIN, ENTITIES)
    parser.save(tmp_path)
    text, meaning = HELD_OUT[-1]
    voted, loaded = parser.nbest(text, 4), semparse.load(tmp_path).nbest(text, 4)
    assert voted[0].meaning == meaning
    assert [(each.meaning, each.score) for each in voted] == [(each.meaning, each.score) for each in loaded]
    assert voted[0].score > alone.parse(text).score

    parser.reranker.explains = {"size": {"count": 1000.0}}
    assert "count" in parser.parse(text).meaning


@pytest.mark.parametrize("model", ["hybrid", "fubl"])
def test_a_parse_is_as_confident_alone_as_among_alternatives(model):
    parser = semparse.train(TRAIN, ENTITIES, model=model, settings={"calibration_share": 0})
    texts = [text for text, _ in HELD_OUT] * 2
    together = [found[0].confidence for found in parser.nbest_many(texts, 3)]
    assert together == pytest.approx([parser.parse(text).confidence for text in texts], abs=1e-3)
