from itertools import product

import numpy as np
import pytest
from scipy import stats

from semparse.evaluate.metrics import Tally
from semparse.evaluate.resampling import intervals, paired_p_value

RIGHT, WRONG, UNPARSED = Tally(1, 1, 1), Tally(0, 1, 1), Tally(0, 0, 1)


def f1(tallies):
    right, given, wanted = np.sum(tallies, 0)
    return 200 * right / (given + wanted)


def test_an_interval_of_accuracy_is_the_binomials():
    found = intervals([{"exact": tally} for tally in [RIGHT] * 240 + [WRONG] * 40])["exact"]
    expected = np.array(stats.binom.interval(0.95, 280, 240 / 280)) / 2.8
    assert found["f1"] == found["precision"] == pytest.approx(expected, abs=0.4)


def test_intervals_agree_with_drawing_examples_one_by_one():
    tallies = np.array([(3, 4, 5)] * 60 + [(0, 0, 2)] * 15 + [(1, 1, 1)] * 25)
    found = intervals([{"partial": Tally(*tally)} for tally in tallies])["partial"]
    drawn = [f1(tallies[indices]) for indices in np.random.default_rng(1).integers(100, size=(4000, 100))]
    assert found["f1"] == pytest.approx(np.percentile(drawn, [2.5, 97.5]), abs=0.4)


def test_nothing_parsed():
    assert intervals([{"exact": UNPARSED}])["exact"]["precision"] == [0, 0]


@pytest.mark.parametrize(("won", "lost"), [(12, 3), (5, 5), (2, 7)])
def test_the_paired_test_of_accuracy_is_the_sign_test(won, lost):
    first = [WRONG] * won + [RIGHT] * lost + [RIGHT] * 50
    second = [RIGHT] * won + [WRONG] * lost + [RIGHT] * 50
    assert paired_p_value(first, second) == pytest.approx(stats.binomtest(won, won + lost).pvalue, abs=0.01)


def test_the_paired_test_agrees_with_trying_every_swap():
    pairs = (
        [(WRONG, RIGHT)] * 3
        + [(UNPARSED, RIGHT)] * 2
        + [(RIGHT, UNPARSED), (WRONG, UNPARSED), (RIGHT, RIGHT)]
    )
    gaps = [
        abs(f1([first for first, _ in swapped]) - f1([second for _, second in swapped]))
        for swapped in product(*[(pair, pair[::-1]) for pair in pairs])
    ]
    exact = np.mean(np.array(gaps) >= gaps[0] - 1e-9)
    assert paired_p_value(*zip(*pairs, strict=True)) == pytest.approx(exact, abs=0.015)
