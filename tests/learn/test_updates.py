import numpy as np
import pytest
import torch
from scipy.optimize import minimize

from semparse.data.corpus import Domain, Example
from semparse.hybrid.model import HybridModel
from semparse.hybrid.settings import HybridSettings
from semparse.learn import likelihood, mira
from semparse.learn.hildreth import hildreth
from semparse.learn.settings import LikelihoodSettings, MiraSettings
from semparse.learn.weights import Weights
from semparse.meaning.distance import edit_distance
from semparse.parser.prepare import prepare
from semparse.scoring.head import Head

PAIRS = [("big red thing", "big(red(all))"), ("red things", "red(all)"), ("big blue thing", "big(blue(all))")]


def untrained(**settings):
    data = prepare([Example(*pair) for pair in PAIRS], Domain())
    model = HybridModel.fit(HybridSettings(alignment_weight=0, dropout=0, **settings), data)
    model.lexicon.rare.clear()  # so that training sees the same features as the test
    return model, data


@pytest.mark.parametrize("cap", [np.inf, 0.1])
@pytest.mark.parametrize("seed", range(10))
def test_hildreth_solves_the_primal_programme(seed, cap):
    rng = np.random.default_rng(seed)
    rows, margins = rng.normal(size=(5, 8)), rng.normal(size=5) * 3
    rows[4], margins[4] = rows[3], margins[3] - 1  # a redundant constraint
    change = hildreth(rows @ rows.T, margins, cap) @ rows

    price = min(cap, 1e3)  # of each unit of slack
    reference = minimize(
        lambda point: point[:8] @ point[:8] / 2 + price * point[8:].sum(),
        np.zeros(13),
        jac=lambda point: np.concatenate([point[:8], np.full(5, price)]),
        bounds=[(None, None)] * 8 + [(0, None)] * 5,
        constraints={"type": "ineq", "fun": lambda point: rows @ point[:8] + point[8:] - margins},
        method="SLSQP",
        options={"ftol": 1e-12, "maxiter": 500},
    )
    assert change == pytest.approx(reference.x[:8], abs=1e-3)


def test_hildreth_ignores_a_constraint_that_no_weight_can_meet():
    assert hildreth(np.diag([0.0, 2.0]), np.array([1.0, 1.0]), np.inf).tolist() == [0.0, 0.5]


def test_mira_gives_the_last_example_its_margins():
    model, data = untrained()
    pair, settings = data.pairs[-1], MiraSettings(k=4, max_step=np.inf, loss_scale=1)
    forest = model.forest([pair.sentence])
    (gold,), rivals = forest.constrained([pair.meaning]).best(1)[0], forest.best(4)[0]
    mira.update(settings, model, data.language, data.pairs, Weights(model.head))
    weights = model.head.weight.view(-1)
    slack = [
        weights[gold.features()].sum()
        - weights[rival.features()].sum()
        - edit_distance(pair.meaning, rival.meaning)
        for rival in rivals
        if rival.meaning != pair.meaning
    ]
    assert min(slack) == pytest.approx(0, abs=1e-3)  # every margin is met, and by no more than it takes


def test_likelihood_falls_and_leaves_unpaired_parts_alone():
    model, data = untrained(features=["word:predicate", "pattern:production"])
    weights, settings = Weights(model.head), LikelihoodSettings(learning_rate=0.1)
    losses = [sum(likelihood.update(settings, model, data.language, data.pairs, weights)) for _ in range(5)]
    assert losses == sorted(losses, reverse=True)
    moved = {model.head.describe(index) for index in model.head.weight.view(-1).nonzero().view(-1).tolist()}
    assert {(name.split("=")[0], name.split(" & ")[1].split()[0]) for name in moved} == {
        ("word", "predicate"),
        ("pattern", "production"),
    }


def test_the_lazy_average_is_the_mean_while_the_head_grows():
    head, rng, history = Head(["only"], {"f": [1.0]}), np.random.default_rng(0), []
    weights = Weights(head)
    for step in range(6):
        head.grow([f"f={step}"], torch.tensor([[float(step)]]))
        weights.add(
            torch.tensor([rng.integers(1, step + 2)]), torch.tensor([rng.normal()], dtype=torch.float32)
        )
        weights.steps += 1
        history.append([*head.weight.view(-1).tolist(), *range(step + 1, 6)])
    weights.finish()
    assert head.weight.view(-1).tolist() == pytest.approx(np.mean(history, 0), abs=1e-5)
