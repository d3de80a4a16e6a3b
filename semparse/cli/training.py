"""`semparse train`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semparse.launch.startup import long_lived


def train(
    examples: Annotated[Path, Argument(metavar="TRAIN", help="TSV, CSV or JSON with sentence and meaning.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The folder to save to.")],
    changes: Annotated[
        list[str] | None, Argument(metavar="[KEY=VALUE]...", help="As in learner.epochs=5.")
    ] = None,
    entities: Annotated[Path | None, Option(help="A file with name, constant and optionally type.")] = None,
    model: Annotated[str | None, Option(help="hybrid, ubl or fubl. The default suits the meanings.")] = None,
    unordered: Annotated[
        list[str] | None, Option(help="A function whose arguments have no order. Repeatable.")
    ] = None,
    cv: Annotated[int | None, Option(metavar="FOLDS", help="Also report cross-validated accuracy.")] = None,
) -> None:
    """Train a parser on a file of examples."""
    with long_lived():
        from semparse.data.corpus import Domain, cross_validation
        from semparse.evaluate.metrics import summarise
        from semparse.experiment.printing import describe_underivable, print_metrics
        from semparse.parser import inputs, training
        from semparse.parser.evaluation import evaluate
        from semparse.parser.prepare import check_unordered, prepare
        from semparse.parser.saving import storage
        from semparse.parser.settings import choose_settings, read_changes

    storage.check_target(output)
    rows = inputs.as_examples(examples)
    domain = Domain(inputs.as_entities(entities), unordered or ())
    folds = [] if cv is None else cross_validation(rows, cv)
    data = prepare(rows, domain)
    check_unordered(data)
    settings = choose_settings(data.language, {"model": model, **read_changes(changes or [])})
    watch = training.Watch(progress=True)

    result = training.train(data, settings, watch=watch)
    result.parser.save(output)
    print(f"Trained a {settings.model.name} model on {len(rows)} examples and saved it to {output}.")
    stream = sys.stderr if result.underivable else sys.stdout
    print(describe_underivable(result.underivable, rows), file=stream)

    if folds:
        settings.calibration_share = 0.0
        verdicts = []
        for rest, held_out in folds:
            parser = training.train(prepare(rest, domain), settings, watch=watch).parser
            verdicts += evaluate(parser, held_out).verdicts
        print(f"Cross-validation with {cv} folds:")
        print_metrics(summarise(verdicts))
