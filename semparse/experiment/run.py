"""One run: train on each split, evaluate, and write the results."""

import sys
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from semparse.data.training_set import TrainingSet
from semparse.errors import SettingsError
from semparse.experiment import report
from semparse.experiment.corpus import chosen_folds, load_corpus
from semparse.experiment.fold import Fold, run_fold
from semparse.experiment.folder import RunFolder
from semparse.experiment.outcomes import pool
from semparse.experiment.provenance import provenance
from semparse.experiment.settings import RunSettings
from semparse.experiment.tracking import Tracker
from semparse.parser.device import one_thread, resolve_device


def run(settings: RunSettings, path: Path, sweep: str | None = None) -> dict[str, Any]:
    """Fill the run's folder and return its metrics. A job of a `sweep` keeps what it finished before."""
    # Mistakes in the settings and data must show before the claim, which clears an earlier run.
    settings.check()
    resolve_device(settings.device)
    resumed = RunFolder.open(Path(settings.resume)) if settings.resume else None
    corpus = load_corpus(settings.data)
    splits = chosen_folds(settings.data, corpus)
    folds = [Fold.read(number, split, corpus.domain) for number, split in splits.items()]
    _check_objective(settings.objective, folds[0].data)
    folder = RunFolder(path, provenance(settings, corpus.checksums) | {"folds": list(splits)})

    # One thread for a job, in NumPy too, so that n jobs need n cores.
    with folder.claim(resumed, reuse=sweep is not None), one_thread(), threadpool_limits(1, "blas"):
        if folder.is_finished:
            print(f"{path} has finished already.", file=sys.stderr)
            return folder.metrics()
        with Tracker(settings, folder, sweep) as tracker:
            results = [
                folder.result(fold.number) or run_fold(fold, settings, folder, tracker) for fold in folds
            ]
            metrics = pool(results)
            lines = [outcome.to_line(result.number) for result in results for outcome in result.outcomes]
            folder.finish(metrics, lines, report.render(folder.record, metrics, results))
            tracker.log_results(metrics, lines)
    return metrics


def _check_objective(objective: str, data: TrainingSet) -> None:
    if objective.startswith("answer") and not data.domain.executor:
        raise SettingsError(f"objective is {objective}, but this corpus has no executor to give answers")
    if objective.startswith("partial") and not data.language.lambdas:
        raise SettingsError(f"objective is {objective}, but only lambda forms have a partial match")
