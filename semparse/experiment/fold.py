"""One fold of a run: train on a split, and judge the parses of its test examples."""

import gc
import sys
import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from semparse.data.corpus import Domain, Split
from semparse.data.tokens import Tokenizer
from semparse.data.training_set import TrainingSet
from semparse.experiment import report
from semparse.experiment.folder import RunFolder
from semparse.experiment.outcomes import FoldResult, Outcome
from semparse.experiment.printing import describe_underivable
from semparse.experiment.settings import RunSettings
from semparse.experiment.tracking import Tracker
from semparse.parser.evaluation import Prediction, evaluate
from semparse.parser.explaining.explanation import strongest_features
from semparse.parser.prepare import prepare, read_meaning
from semparse.parser.training import Watch, train


class Fold(NamedTuple):
    number: int
    split: Split
    data: TrainingSet
    reading_seconds: float
    """They count as training time."""

    @classmethod
    def read(cls, number: int, split: Split, domain: Domain) -> "Fold":
        started = time.perf_counter()
        data = prepare(split.train, domain)
        for example in split.test:  # a malformed test file should not cost a training run
            read_meaning(example, data.language)
        return cls(number, split, data, time.perf_counter() - started)


def run_fold(fold: Fold, settings: RunSettings, folder: RunFolder, tracker: Tracker) -> FoldResult:
    watch = Watch(settings.progress, folder.checkpoints(fold.number), partial(tracker.log_epoch, fold.number))
    started = time.perf_counter()
    training = train(fold.data, settings, watch=watch)
    spent = fold.reading_seconds + time.perf_counter() - started - training.calibration_seconds
    # After a resume, the clock has missed the earlier epochs.
    spent = max(spent, sum(epoch.seconds for epoch in training.history))
    parser = training.parser
    parser.save(folder.model(fold.number))
    if training.underivable:
        print(describe_underivable(training.underivable, fold.split.train), file=sys.stderr)
    gc.collect()  # training's garbage is no part of decoding
    predictions, decode_seconds = evaluate(parser, fold.split.test)
    result = FoldResult(
        number=fold.number,
        outcomes=_outcomes(predictions, parser.tokenizer),
        seconds={"train": spent, "calibrate": training.calibration_seconds, "decode": decode_seconds},
        trained_on=len(fold.split.train),
        underivable=len(training.underivable),
        history=[epoch._asdict() for epoch in training.history],
        features=strongest_features(parser.model.head, report.FEATURES_OF_A_TEMPLATE),
    )
    folder.finish_fold(result)
    return result


def _outcomes(predictions: Sequence[Prediction], tokenizer: Tokenizer) -> list[Outcome]:
    """Return the predictions without their parses, which hold on to the model and its charts."""
    outcomes, drawn = [], 0
    for example, parse, verdict, error in predictions:
        tokens = len(tokenizer.phrase(example.sentence))
        outcome = Outcome(example.sentence, example.meaning, None, None, verdict, error, tokens)
        if parse:
            outcome.meaning, outcome.confidence = parse.meaning, parse.confidence
            if error and drawn < report.MOST_ERRORS:
                outcome.drawing = parse.drawing
                drawn += 1
        outcomes.append(outcome)
    return outcomes
