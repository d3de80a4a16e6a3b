import re
from collections import Counter

import pytest

from semparse.domains import builtin_executor
from semparse.domains.demo import load_demo
from semparse.meaning.language import Language

DEMO = load_demo()
TRAIN, TEST = DEMO.splits[0]


def answer(meaning):
    return builtin_executor(DEMO.domain.executor)(Language().read(meaning))


def test_no_two_questions_share_a_template():
    names = sorted((entity.name.lower() for entity in DEMO.domain.entities), key=len, reverse=True)
    mask = re.compile(rf"\b(?:{'|'.join(names)}|\d+)\b")
    templates = {
        tuple(re.findall(r"\w+", mask.sub("_", example.sentence.lower()))) for example in TRAIN + TEST
    }
    assert len(templates) == len(TRAIN) + len(TEST)
    assert len(TRAIN) >= 450 and len(TEST) >= 120


def test_training_shows_every_function_several_times():
    uses = Counter(name for example in TRAIN for name in set(re.findall(r"\w+\(", example.meaning)))
    assert min(uses[name] for example in TEST for name in re.findall(r"\w+\(", example.meaning)) >= 5


def test_every_meaning_has_an_answer_and_its_constants_are_in_the_sentence():
    for sentence, meaning, *_ in TRAIN + TEST:
        assert answer(meaning) != [], sentence
        named = {
            entity.constant for entity in DEMO.domain.entities if entity.name.lower() in sentence.lower()
        }
        assert set(re.findall(r"'.*?'|\d+", meaning)) <= named | set(re.findall(r"\d+", sentence)), sentence


@pytest.mark.parametrize(
    ("meaning", "expected"),
    [
        ("count(planet(all))", 8),
        ("largest(moon(orbiting(largest(planet(all)))))", ["ganymede"]),
        ("without(planet(all), orbited_by(moon(all)))", ["mercury", "venus"]),
        ("moon(larger_than('mercury'))", ["ganymede", "titan"]),
        ("planet(both(beyond('mars'), inside('uranus')))", ["jupiter", "saturn"]),
        ("discoverer(moon(discovered_before(1660)))", ["christiaan huygens", "galileo galilei"]),
        ("launch_year(earliest(spacecraft(visiting('saturn'))))", [1973]),
        ("gravity('earth')", [pytest.approx(9.8, abs=0.05)]),
    ],
)
def test_known_facts(meaning, expected):
    assert answer(meaning) == expected
