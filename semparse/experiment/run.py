"""One run: train on each split, evaluate, and write the results."""

import json
import shutil
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from semparse.evaluate.metrics import summarise
from semparse.experiment.corpus import load_corpus
from semparse.experiment.evaluation import Prediction, evaluate
from semparse.experiment.settings import RunSettings
from semparse.experiment.tables import describe_underivable
from semparse.parser.device import resolve_device
from semparse.parser.prepare import prepare, read_meaning
from semparse.parser.training import Watch, train

CHECKPOINTS = "checkpoints"


def run(settings: RunSettings, folder: Path) -> dict[str, Any]:
    """Write `metrics.json`, `predictions.jsonl` and `model/` (one for each fold). Return the metrics."""
    settings.check()
    resolve_device(settings.device)
    corpus = load_corpus(settings.data)
    if settings.resume:
        earlier = Path(settings.resume) / CHECKPOINTS
        if earlier.is_dir() and earlier.resolve() != (folder / CHECKPOINTS).resolve():
            shutil.copytree(earlier, folder / CHECKPOINTS, dirs_exist_ok=True)
    else:
        shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)

    predictions: list[Prediction] = []
    rows, seconds, underivable = [], Counter[str](), 0
    for fold, (examples, test) in enumerate(corpus.splits):
        name = f"fold-{fold}" if len(corpus.splits) > 1 else ""
        started = time.perf_counter()
        data = prepare(examples, corpus.domain)
        for example in test:  # a malformed test file should not cost a training run
            read_meaning(example, data.language)
        training = train(data, settings, watch=Watch(settings.progress, folder / CHECKPOINTS / name))
        spent = time.perf_counter() - started - training.calibration_seconds
        training.parser.save(folder / name / "model")
        if training.underivable:
            print(describe_underivable(training.underivable, examples), file=sys.stderr)
        evaluation = evaluate(training.parser, test)
        predictions += evaluation.predictions
        rows += [prediction.to_json() for prediction in evaluation.predictions]
        underivable += len(training.underivable)
        seconds.update(
            {"train": spent, "calibrate": training.calibration_seconds, "decode": evaluation.decode_seconds}
        )

    metrics = summarise([prediction.verdict for prediction in predictions])
    metrics |= {"seconds": dict(seconds), "underivable": underivable}
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (folder / "predictions.jsonl").write_text(lines, encoding="utf-8")
    (folder / "metrics.json").write_text(json.dumps(metrics, indent=2) + "\n")
    shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)
    return metrics
