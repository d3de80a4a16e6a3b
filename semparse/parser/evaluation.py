"""A parser's predictions for test examples, judged against their gold meanings."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from semparse.data.corpus import Example
from semparse.domains import Executor
from semparse.errors import ExecutionError, SentenceError
from semparse.evaluate.error_kinds import REFUSED, error_kind
from semparse.evaluate.metrics import Verdict, judge
from semparse.meaning.tree import Tree
from semparse.parser.parse import Parse
from semparse.parser.prepare import read_meaning

if TYPE_CHECKING:
    from semparse.parser.parser import Parser


class Prediction(NamedTuple):
    example: Example
    parse: Parse | None
    verdict: Verdict
    error: str | None


class Evaluation(NamedTuple):
    predictions: list[Prediction]
    decode_seconds: float
    """From text to printed meanings. Confidence and execution are not in it."""

    @property
    def verdicts(self) -> list[Verdict]:
        return [prediction.verdict for prediction in self.predictions]


def evaluate(parser: "Parser", examples: Sequence[Example]) -> Evaluation:
    golds = [read_meaning(example, parser.language) for example in examples]
    if parser.executor:
        _check_executor(parser.executor, golds)
    started = time.perf_counter()
    results = parser.nbest_many([example.sentence for example in examples], 1)
    seconds = time.perf_counter() - started
    predictions = []
    for example, gold, found in zip(examples, golds, results, strict=True):
        parse = None if isinstance(found, SentenceError) or not found else found[0]
        tree = parse.tree if parse else None
        error = REFUSED if isinstance(found, SentenceError) else error_kind(tree, gold, parser.language)
        verdict = judge(tree, gold, parser.language, parser.executor)
        predictions.append(Prediction(example, parse, verdict, error))
    return Evaluation(predictions, seconds)


def _check_executor(executor: Executor, golds: Sequence[Tree]) -> None:
    """An exact match counts as the right answer without running, which would hide a broken executor."""
    errors = []
    for gold in golds:
        try:
            executor(gold)
            return
        except ExecutionError as error:
            errors.append(error)
    if errors:
        raise ExecutionError(f"the executor can run none of the gold meanings: {errors[0]}")
