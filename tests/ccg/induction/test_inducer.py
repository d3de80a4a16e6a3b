from itertools import permutations

import pytest

import semparse
from tests.ccg.toy import CITIES

FROM, TO = "(from $0 {}:ci)", "(to $0 {}:ci)"
OPENINGS = ["show", "list", "find", "any", "all", "the", "get", "book"]


def pair(sentence, conjuncts, cities):
    return sentence.format(*cities), f"(lambda $0 e (and (flight $0) {conjuncts.format(*cities)}))"


@pytest.mark.parametrize("model", ["ubl", "fubl"])
def test_a_misleading_first_example_is_not_copied(model):
    """It makes `flights` mean `from` too, and that analysis would fit every later sentence."""
    trips = list(permutations(CITIES, 2))
    pairs = [pair("flights {} to {}", FROM + TO, trips[0])]
    pairs += [pair(word + " flights from {} to {}", FROM + TO, trip) for word in OPENINGS for trip in trips]
    pairs += [pair("flights from {}", FROM, [city]) for city in CITIES]
    pairs += [pair("flights to {}", TO, [city]) for city in CITIES]
    settings = {"calibration_share": 0, "learner.epochs": 1, "learner.shuffle": False}
    parse = semparse.train(pairs, model=model, settings=settings).parse("show flights from lima to cork")
    steps = {(label, start, end) for row in parse.drawing.rows for label, start, end in row}
    assert ("(S|NP)/NP : λx0.λx1.from(x1, x0)", 2, 3) in steps
