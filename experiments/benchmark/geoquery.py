"""Geo880, as the benchmarks' real input."""

import random
from collections.abc import Sequence
from functools import cache

from experiments.benchmark.made_up import word
from semparse.data.corpus import Corpus, Split
from semparse.data.public import load_public
from semparse.experiment.settings import RunSettings
from semparse.launch.config import compose_settings
from semparse.parser.parser import Parser
from semparse.parser.prepare import prepare
from semparse.parser.training import train


@cache
def geo880(form: str = "funql") -> Corpus:
    return load_public("geo880", form=form)


def split(form: str = "funql") -> Split:
    return geo880(form).splits[0]


def questions(form: str = "funql") -> list[str]:
    return [example.sentence for example in split(form).test]


def distinct(sentences: Sequence[str], count: int) -> list[str]:
    """Repeat the sentences, each time with a new word somewhere, so that no cache has seen a line before."""
    rng, lines = random.Random(0), []
    for number in range(count):
        words = sentences[number % len(sentences)].split()
        words.insert(rng.randrange(len(words)), word(number, "q"))
        lines.append(" ".join(words))
    return lines


@cache
def settings_of(exp: str, *overrides: str) -> RunSettings:
    return compose_settings([f"+exp=geo880_{exp}", "calibration_share=0", *overrides])


def trained(exp: str = "lvp", *overrides: str, examples: int | None = None) -> Parser:
    """Train `geo880_EXP`, with no calibration unless an override asks for it."""
    settings = settings_of(exp, *overrides)
    form = settings.data.form
    return train(prepare(split(form).train[:examples], geo880(form).domain), settings).parser
