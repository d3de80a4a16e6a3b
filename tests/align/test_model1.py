import math
import random
import re
from collections import defaultdict

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar

from semparse.align.l0_prior import L0Prior, Rows, project_onto_simplex
from semparse.align.model1 import NULL, AlignmentSettings, translation_table
from semparse.data.public import PublicFiles, load_public
from semparse.errors import SettingsError


@pytest.fixture(scope="module")
def pairs():
    """Word n expresses symbol n, amid noise."""
    generator = random.Random(0)
    meanings = [generator.sample(range(25), generator.randint(1, 5)) for _ in range(80)]
    return [
        ([f"word{n}" for n in [*meaning, generator.randrange(40)]], [f"symbol{n}" for n in meaning])
        for meaning in meanings
    ]


def test_plain_model_matches_giza(public_data):
    pairs = [
        (example.sentence.split(), re.sub(r"lambda \$\d+ \w+|\$\d+|[()]", " ", example.meaning).split())
        for example in load_public("geo880", form="lambda").splits[0].train
    ]
    table = translation_table(pairs, AlignmentSettings())
    reference = PublicFiles().text("ubl/experiments/geo880-lambda/data/geo600.dev.giza_probs")
    errors = [
        abs(table.get((NULL if word == "null" else word, symbol), 0) - float(probability))
        for symbol, word, probability in (line.split("  ::  ") for line in reference.splitlines())
    ]
    assert np.median(errors) < 1.3e-5
    assert np.mean(np.less(errors, 0.01)) > 0.982


def test_the_posterior_never_worsens(pairs):
    def log_posterior(iterations):
        settings = AlignmentSettings(iterations, l0_prior=True)
        table = translation_table(pairs, settings)
        return sum(settings.alpha * math.exp(-value / settings.beta) for value in table.values()) + sum(
            math.log(sum(table[word, symbol] for word in (NULL, *words)))
            for words, symbols in pairs
            for symbol in symbols
        )

    posteriors = [log_posterior(iterations) for iterations in range(1, 9)]
    assert min(np.diff(posteriors)) > -1e-9
    assert posteriors[-1] > posteriors[0] + 1


def test_the_prior_gives_sparser_distributions(pairs):
    plain, sparse = (translation_table(pairs, AlignmentSettings(l0_prior=prior)) for prior in (False, True))
    assert sum(value > 0.01 for value in sparse.values()) < 0.7 * sum(
        value > 0.01 for value in plain.values()
    )
    totals = defaultdict(float)
    for (word, _), value in sparse.items():
        totals[word] += value
    assert list(totals.values()) == pytest.approx([1] * len(totals))
    assert min(sparse.values()) > 0


def test_the_m_step_agrees_with_a_general_optimiser():
    def cost(share):
        table = np.array([share, 1 - share])
        return -(counts * np.log(table) + 10 * np.exp(-table / 0.05)).sum()

    counts = np.array([1.0, 9.0])
    best = minimize_scalar(cost, bounds=(1e-6, 0.1), options={"xatol": 1e-9}).x
    table = L0Prior(10, 0.05).maximise(counts / 10, counts, Rows.of(np.array([2])))
    assert table[0] == pytest.approx(best, rel=0.01)


def test_projection_agrees_with_root_finding():
    rows = Rows.of(np.array([1, 2, 5, 30]))
    points = np.random.default_rng(0).normal(scale=0.5, size=38)
    expected = [
        np.maximum(row - brentq(lambda shift, row=row: np.maximum(row - shift, 0).sum() - 1, -9, 9), 0)
        for row in np.split(points, rows.starts[1:])
    ]
    assert project_onto_simplex(points, rows) == pytest.approx(np.concatenate(expected))


def test_nothing_to_align():
    assert translation_table([(["word"], [])], AlignmentSettings(l0_prior=True)) == {}


def test_impossible_settings_are_refused(pairs):
    with pytest.raises(SettingsError, match="beta"):
        translation_table(pairs, AlignmentSettings(beta=0))
