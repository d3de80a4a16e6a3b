"""One run: train on each split, evaluate, and write the results."""

import json
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from semparse.data.corpus import Corpus, Domain, Split
from semparse.errors import SettingsError
from semparse.experiment import report
from semparse.experiment.corpus import chosen_folds, load_corpus
from semparse.experiment.evaluation import evaluate
from semparse.experiment.folder import METRICS, PREDICTIONS, REPORT, RunFolder
from semparse.experiment.outcomes import FoldResult, pool
from semparse.experiment.provenance import provenance
from semparse.experiment.settings import RunSettings
from semparse.experiment.tables import describe_underivable
from semparse.experiment.tracking import Tracker
from semparse.meaning.language import Language
from semparse.parser import atomic
from semparse.parser.device import one_thread, resolve_device
from semparse.parser.explanation import strongest_features
from semparse.parser.prepare import prepare, read_meaning
from semparse.parser.training import Watch, train


def run(settings: RunSettings, path: Path, sweep: str | None = None) -> dict[str, Any]:
    """Fill the run's folder and return its metrics. A job of a `sweep` keeps what it finished before."""
    settings.check()
    resolve_device(settings.device)
    resumed = RunFolder.open(Path(settings.resume)) if settings.resume else None
    corpus = load_corpus(settings.data)
    _check_objective(settings.objective, corpus)
    folds = chosen_folds(settings.data, corpus)
    folder = RunFolder(path, provenance(settings, corpus.checksums) | {"folds": list(folds)})

    # One thread for a job, in NumPy too, so that n jobs need n cores.
    with folder.claim(resumed, reuse=sweep is not None), one_thread(), threadpool_limits(1, "blas"):
        if folder.is_finished:
            print(f"{path} has finished already.", file=sys.stderr)
            return dict(json.loads((path / METRICS).read_bytes()))
        with Tracker(settings, folder, sweep) as tracker:
            results = [
                folder.result(number) or _run_fold(settings, corpus.domain, number, split, folder, tracker)
                for number, split in folds.items()
            ]
            metrics = pool(results)
            lines = [outcome.to_line(result.number) for result in results for outcome in result.outcomes]
            atomic.write_text(
                path / PREDICTIONS, "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
            )
            atomic.write_text(path / REPORT, report.render(folder.record, metrics, results))
            atomic.write_text(
                path / METRICS, json.dumps(metrics, indent=2) + "\n"
            )  # last: it marks the run as finished
            tracker.log_results(metrics, lines)
    return metrics


def _check_objective(objective: str, corpus: Corpus) -> None:
    if objective.startswith("answer") and not corpus.domain.executor:
        raise SettingsError(f"objective is {objective}, but this corpus has no executor to give answers")
    meanings = [example.meaning for example in corpus.splits[0].train]
    if objective.startswith("partial") and not Language.detect(meanings).lambdas:
        raise SettingsError(f"objective is {objective}, but only lambda forms have a partial match")


def _run_fold(
    settings: RunSettings, domain: Domain, number: int, split: Split, folder: RunFolder, tracker: Tracker
) -> FoldResult:
    started = time.perf_counter()
    data = prepare(split.train, domain)
    for example in split.test:  # a malformed test file should not cost a training run
        read_meaning(example, data.language)
    watch = Watch(settings.progress, folder.checkpoints(number), partial(tracker.log_epoch, number))
    training = train(data, settings, watch=watch)
    spent = time.perf_counter() - started - training.calibration_seconds
    # After a resume, the clock has missed the earlier epochs.
    spent = max(spent, sum(epoch.seconds for epoch in training.history))
    training.parser.save(folder.model(number))
    if training.underivable:
        print(describe_underivable(training.underivable, split.train), file=sys.stderr)
    evaluation = evaluate(training.parser, split.test)
    result = FoldResult(
        number,
        evaluation.outcomes(training.parser, report.MOST_ERRORS),
        {"train": spent, "calibrate": training.calibration_seconds, "decode": evaluation.decode_seconds},
        len(split.train),
        len(training.underivable),
        [epoch._asdict() for epoch in training.history],
        strongest_features(training.parser.model.head, report.FEATURES_OF_A_TEMPLATE),
    )
    folder.finish_fold(result)
    return result
