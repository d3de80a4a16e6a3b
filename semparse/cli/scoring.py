"""`semparse eval`, `semparse score` and `semparse execute`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semparse.cli.loading import Device, ModelFolder, load_parser
from semparse.cli.stream import line_batches
from semparse.errors import DataError, ExecutionError, MeaningError, SettingsError

AsJson = Annotated[bool, Option("--json", help="Print the metrics as JSON.")]


def evaluate(
    model: ModelFolder,
    test: Annotated[Path, Argument(help="A file of examples.")],
    as_json: AsJson = False,
    show: Annotated[int, Option(min=0, help="How many errors of each kind to list.")] = 5,
    device: Device = "cpu",
) -> None:
    """Score a model on a file of examples, and list its errors by kind."""
    from semparse.experiment import outcomes, printing
    from semparse.parser import evaluation
    from semparse.parser.inputs import as_examples

    examples = as_examples(test)
    predictions, seconds = evaluation.evaluate(load_parser(model, device), examples)
    metrics = outcomes.measure([each.verdict for each in predictions], [each.error for each in predictions])
    metrics["seconds"] = {"train": 0.0, "decode": seconds}
    if as_json:
        print(json.dumps(metrics))
        return
    printing.print_metrics(metrics)
    for kind, count in metrics["errors"].items():
        cases = [
            (example.sentence, example.meaning, parse.meaning if parse else None)
            for example, parse, _, error in predictions
            if error == kind
        ]
        printing.print_mistakes(kind, count, cases[:show])


def score(
    predictions: Annotated[Path, Argument(help="A meaning on each line, or JSON Lines with `meaning`.")],
    gold: Annotated[Path, Argument(help="The gold meanings or examples, in the same order.")],
    domain: Annotated[str | None, Option(help="Also compare answers, with geoquery or demo.")] = None,
    unordered: Annotated[list[str] | None, Option(help="A function whose arguments have no order.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score any system's predictions. A malformed one counts as wrong."""
    from semparse.data.files import read_predictions
    from semparse.domains import builtin_executor
    from semparse.evaluate.metrics import score_texts
    from semparse.experiment.printing import print_metrics

    executor = builtin_executor(domain) if domain else None
    given, wanted = read_predictions(predictions), read_predictions(gold)
    while wanted and wanted[-1] is None:
        wanted.pop()
    while len(given) > len(wanted) and given[-1] is None:
        given.pop()
    if len(given) != len(wanted) or not wanted:
        raise DataError(f"{predictions} has {len(given)} predictions, but {gold} has {len(wanted)} meanings")
    golds = [meaning or "" for meaning in wanted]
    metrics = score_texts(given, golds, unordered or (), executor)
    if unordered:
        _check_unordered(unordered, golds)
    metrics["seconds"] = {"train": 0.0, "decode": 0.0}
    if as_json:
        print(json.dumps(metrics))
    else:
        print_metrics(metrics)


def execute(
    domain: Annotated[str, Argument(help="geoquery or demo.")],
    meaning: Annotated[str | None, Argument(help="Without it, each line of standard input.")] = None,
) -> None:
    """Print each meaning's answer as a line of JSON."""
    from semparse.domains import answer_key, builtin_executor
    from semparse.meaning.language import Language

    executor, language = builtin_executor(domain), Language()
    if meaning is not None:
        print(answer_key(executor(language.read(meaning))))
        return
    for lines in line_batches():
        for line in lines:
            try:
                print(answer_key(executor(language.read(line))))
            except (MeaningError, ExecutionError) as error:
                print(json.dumps({"error": str(error)}, ensure_ascii=False))
        sys.stdout.flush()


def _check_unordered(names: list[str], golds: list[str]) -> None:
    """A mistyped name would leave the real function ordered, and quietly lower the score."""
    from semparse.meaning.language import Language
    from semparse.parser.prepare import functions_of

    if unknown := sorted(set(names) - functions_of(map(Language.detect(golds).read, golds))):
        raise SettingsError(f"no gold meaning has the unordered function {', '.join(unknown)}")
