"""Single epochs on made-up corpora, with one axis varied at a time."""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import semparse
from experiments.benchmark import made_up
from experiments.benchmark.geoquery import questions, trained
from experiments.benchmark.measure import Row, fastest, in_turns, peak_megabytes
from semparse.data.corpus import Domain, Example
from semparse.parser.parser import Parser
from semparse.parser.prepare import prepare
from semparse.parser.settings import choose_settings
from semparse.parser.training import train

_PARSED = 50
_NAMES = 100_000


class Case(NamedTuple):
    model: str
    learner: str
    examples: int = 100
    tokens: int = 8
    productions: int = 100

    def fit(self, rows: list[Example]) -> Parser:
        data = prepare(rows, Domain())
        changes = {"model": self.model, "learner": self.learner, "learner.epochs": 1, "calibration_share": 0}
        return train(data, choose_settings(data.language, changes)).parser

    def measure(self) -> Row:
        self.fit(made_up.corpus(4, 5, 2)).parse("a")  # loads the compiled code
        rows, started = made_up.corpus(self.examples, self.tokens, self.productions), time.process_time()
        parser = self.fit(rows)
        seconds = time.process_time() - started
        parsing = fastest(partial(parser.parse_many, [row.sentence for row in rows[:_PARSED]])) / _PARSED
        sizes = f"{self.examples:,} examples, {self.tokens} tokens, {self.productions:,} productions"
        remark = f"{1000 * seconds / self.examples:.1f} ms an example; {1000 * parsing:.2f} ms a parse"
        return Row(f"{self.model}, {self.learner}: {sizes}", seconds, remark, peak_megabytes())


def hybrid(folder: Path) -> Iterator[Row]:
    yield from _axes(Case("hybrid", "mira"), (100, 600, 6_000, 50_000))
    other = Case("hybrid", "likelihood")
    yield from _each_alone([other._replace(examples=6_000), other._replace(tokens=100)])
    yield from _names(Case("hybrid", "mira"), folder)


def ccg(folder: Path) -> Iterator[Row]:
    yield from _axes(Case("fubl", "likelihood"), (100, 600, 5_000))
    yield from _each_alone([Case("fubl", "mira", 5_000), Case("ubl", "likelihood", 5_000)])
    yield from _names(Case("fubl", "likelihood"), folder)


def ccg_long(folder: Path) -> Iterator[Row]:
    """What filler words do not show: a long sentence in which every word matters."""
    case = Case("fubl", "likelihood")
    parser, text = trained("fubl"), " ".join(" ".join(questions("lambda")).split()[:100])
    yield Row("Parse 100 words of Geo880's sentences, run together", fastest(partial(parser.parse, text)))
    for parts, lambdas in ((12, True), (25, True), (50, True), (50, False)):
        seconds = fastest(partial(case.fit, made_up.conjunctions(parts, lambdas)))
        yield Row(f"One meaning of {parts} {'conjuncts' if lambdas else 'keyword arguments'}", seconds)


def _axes(base: Case, examples: tuple[int, ...]) -> Iterator[Row]:
    cases = [base._replace(examples=count) for count in examples]
    cases += [base._replace(tokens=tokens) for tokens in (5, 25, 100)]
    cases += [base._replace(examples=2_000, productions=count) for count in (100, 500, 2_000)]
    return _each_alone(cases)


def _each_alone(cases: list[Case]) -> Iterator[Row]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        yield from pool.map(Case.measure, cases)


def _names(case: Case, folder: Path) -> Iterator[Row]:
    rows = made_up.corpus(300, 8, 30)
    parser, plain, texts = case.fit(rows), case.fit(rows), [row.sentence for row in rows]
    yield Row(f"Add {_NAMES:,} names", fastest(partial(parser.add_entities, made_up.names(_NAMES))))
    after, before = in_turns([partial(each.parse_many, texts) for each in (parser, plain)], 10)
    yield Row("Parse 300 sentences with them", after, f"{after / before:.2f} of the time without")
    parser.save(folder)
    yield Row("Load the model with them", fastest(partial(semparse.load, folder)))
