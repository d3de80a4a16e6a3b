"""Made-up corpora that no setting was tuned on, with one axis varied at a time."""

import random
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import semparse
from experiments.benchmark.measure import Row, fastest, peak_megabytes
from semparse.data.corpus import Domain, Entity, Example
from semparse.parser.parser import Parser
from semparse.parser.prepare import prepare
from semparse.parser.settings import choose_settings
from semparse.parser.training import train

_PARSED = 50


def _word(number: int, ending: str) -> str:
    return "".join("bcdfghklmn"[int(digit)] + "a" for digit in str(number)) + ending


def corpus(examples: int, tokens: int, productions: int) -> list[Example]:
    """Each sentence names one to three nested functions and a value, among filler words."""
    rng, made = random.Random(0), []
    for number in range(examples):
        functions = [number % productions, *rng.choices(range(productions), k=rng.randrange(3))]
        value = _word(rng.randrange(50), "x")
        words = [*(_word(function, "t") for function in functions), value]
        while len(words) < tokens:
            words.insert(rng.randrange(len(words) + 1), _word(rng.randrange(30), "s"))
        meaning = "".join(f"f{function}(" for function in functions) + value + ")" * len(functions)
        made.append(Example(" ".join(words), meaning))
    return made


def _case(model: str, examples: int, tokens: int, productions: int) -> Row:
    def fit(rows: list[Example]) -> Parser:
        data = prepare(rows, Domain())
        changes = {"model": model, "learner.epochs": 1, "calibration_share": 0}
        return train(data, choose_settings(data.language, changes)).parser

    fit(corpus(4, 5, 2))  # loads the compiled code
    rows, started = corpus(examples, tokens, productions), time.process_time()
    parser = fit(rows)
    seconds = time.process_time() - started
    parsing = fastest(partial(parser.parse_many, [row.sentence for row in rows[:_PARSED]])) / _PARSED
    remark = f"{1000 * seconds / examples:.1f} ms an example; {1000 * parsing:.2f} ms a parse"
    remark += f"; peak {peak_megabytes():.0f} MB"
    return Row(
        f"{model}: {examples:,} examples, {tokens} tokens, {productions:,} productions", seconds, remark
    )


def _cases(cases: list[tuple[str, int, int, int]]) -> Iterator[Row]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:  # each has its own peak
        yield from pool.map(_case, *zip(*cases, strict=True))


def hybrid(folder: Path) -> Iterator[Row]:
    cases = [("hybrid", examples, 8, 100) for examples in (100, 600, 6_000, 50_000)]
    cases += [("hybrid", 100, tokens, 100) for tokens in (5, 25, 100)]
    yield from _cases(cases + [("hybrid", 2_000, 8, productions) for productions in (100, 500, 2_000)])

    rows = corpus(300, 8, 30)
    texts = [row.sentence for row in rows]
    with warnings.catch_warnings(action="ignore"):
        parser = semparse.train(rows, settings={"learner.epochs": 1, "calibration_share": 0})
    before = fastest(partial(parser.parse_many, texts), 5)
    names = [
        Entity(f"{_word(number % 30, 's')} {_word(number, 'z')}", _word(number, "z"))
        for number in range(100_000)
    ]
    yield Row("Add 100,000 names", fastest(partial(parser.add_entities, names)))
    after = fastest(partial(parser.parse_many, texts), 5)
    yield Row("Parse 300 sentences with them", after, f"{after / before:.2f} of the time without")


def ccg(folder: Path) -> Iterator[Row]:
    cases = [("fubl", examples, 8, 100) for examples in (100, 600, 5_000)]
    yield from _cases([*cases, ("ubl", 600, 8, 100), ("fubl", 100, 25, 100), ("fubl", 2_000, 8, 2_000)])
