"""Exact match, answer accuracy and partial match, as precision, recall and F1."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from semparse.domains import Executor, answer_key
from semparse.errors import DataError, ExecutionError, MeaningError
from semparse.evaluate.partial import literals
from semparse.meaning.language import Language
from semparse.meaning.tree import Tree

METRICS = ("exact", "answer", "partial")
FIGURES = ("precision", "recall", "f1")


class Tally(NamedTuple):
    right: int
    given: int
    wanted: int


Verdict = dict[str, Tally]
"""One example's tally under each metric that applies."""


def judge(predicted: Tree | None, gold: Tree, language: Language, executor: Executor | None) -> Verdict:
    given = int(predicted is not None)
    exact = predicted is not None and language.canonical(predicted) == language.canonical(gold)
    verdict = {"exact": Tally(int(exact), given, 1)}
    if executor:
        # As in WASP, the gold meaning itself is right even where it does not run.
        same = exact or (predicted is not None and _same_answer(predicted, gold, executor))
        verdict["answer"] = Tally(int(same), given, 1)
    if language.lambdas:
        wanted = literals(gold, language)
        found = Counter[Tree]() if predicted is None else literals(predicted, language)
        verdict["partial"] = Tally((found & wanted).total(), found.total(), wanted.total())
    return verdict


def summarise(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    """Pool the examples (a micro-average), in percent."""
    metrics: dict[str, Any] = {}
    for name in verdicts[0] if verdicts else ():
        right, given, wanted = map(sum, zip(*(verdict[name] for verdict in verdicts), strict=True))
        metrics[name] = {
            "precision": _percent(right, given),
            "recall": _percent(right, wanted),
            "f1": _percent(2 * right, given + wanted),
        }
    return metrics | {"examples": len(verdicts)}


def score_texts(
    predictions: Sequence[str | None],
    golds: Sequence[str],
    unordered: Sequence[str],
    executor: Executor | None,
) -> dict[str, Any]:
    language, verdicts = Language.detect(golds, unordered), []
    for number, (prediction, text) in enumerate(zip(predictions, golds, strict=True), 1):
        try:
            gold = language.read(text)
        except MeaningError as error:
            raise DataError(f"gold meaning {number}, {error}") from None
        try:
            predicted = language.read(prediction) if prediction else None
        except MeaningError:  # given, but wrong
            missed = judge(None, gold, language, executor)
            verdicts.append({name: tally._replace(given=1) for name, tally in missed.items()})
        else:
            verdicts.append(judge(predicted, gold, language, executor))
    if executor and not any(_is_query(language.read(text), executor) for text in golds):
        raise DataError("the domain can execute none of the gold meanings, so it cannot compare answers")
    return summarise(verdicts)


def _is_query(meaning: Tree, executor: Executor) -> bool:
    """GeoQuery answers [] to all that is not `answer(...)`, which would make any prediction right."""
    try:
        return meaning.label == "answer" or executor(meaning) != []
    except ExecutionError:
        return False


def _same_answer(predicted: Tree, gold: Tree, executor: Executor) -> bool:
    try:
        answer = executor(predicted)  # None is what a command returns, whatever it did
        return answer is not None and answer_key(answer) == answer_key(executor(gold))
    except ExecutionError:
        return False


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 3) if whole else 0.0
