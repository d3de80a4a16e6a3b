"""Runs side by side: folds pooled, seeds averaged, and each system tested against the first."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semparse.errors import DataError, require
from semparse.evaluate.metrics import FIGURES, METRICS
from semparse.evaluate.resampling import paired_p_value
from semparse.experiment.folder import RECORD, RunFolder, is_run
from semparse.experiment.outcomes import FoldResult, Outcome, outcomes_of, pool
from semparse.experiment.provenance import digest
from semparse.experiment.settings import decisive, differing


@dataclass
class Repeat:
    """The folds of one system under one seed, from however many jobs."""

    traits: dict[str, Any]
    seed: int
    folds: list[FoldResult]
    paths: list[Path]

    @cached_property
    def metrics(self) -> dict[str, Any]:
        return pool(self.folds)


System = list[Repeat]
"""Repeats that differ only in their seeds."""


def compare(paths: Iterable[Path], metric: str | None = None, ranked: bool = False) -> dict[str, Any]:
    """Compare runs or folders of runs. The test is of `metric`: by default answer, else exact."""
    runs = _find_runs(paths)
    systems = _systems(_repeats([run for run in runs if run.is_finished]))
    if not systems:
        raise DataError("none of these runs has finished")
    shared = [name for name in METRICS if all(name in system[0].metrics for system in systems)]
    metric = metric or ("answer" if "answer" in shared else "exact")
    require("the metric", metric, shared)
    if ranked:
        systems.sort(key=lambda system: -fmean(repeat.metrics[metric]["f1"] for repeat in system))
    varied = differing(*(system[0].traits for system in systems))
    return {
        "metric": metric,
        "systems": [
            {
                "settings": {key: system[0].traits.get(key) for key in varied},
                **_summary(system),
                "against_first": _against(system, systems[0], metric) if number else None,
            }
            for number, system in enumerate(systems)
        ],
        "unfinished": [str(run.path) for run in runs if not run.is_finished],
    }


def _find_runs(paths: Iterable[Path]) -> list[RunFolder]:
    found: dict[Path, Path] = {}
    for path in paths:
        inside = [path] if is_run(path) else [record.parent for record in path.rglob(RECORD)]
        if not (inside := list(filter(is_run, inside))):
            raise DataError(f"{path} is not the folder of a run or a sweep: there is no {RECORD} in it")
        for folder in sorted(inside, key=lambda folder: [(len(part), part) for part in folder.parts]):
            found.setdefault(folder.resolve(), folder)
    return list(map(RunFolder.open, found.values()))


def _repeats(runs: Sequence[RunFolder]) -> list[Repeat]:
    repeats: list[Repeat] = []
    for run in runs:
        traits, numbers = _traits(run.record), run.record["folds"]
        folds = [fold for number in numbers if (fold := run.result(number))]
        if len(folds) < len(numbers):
            raise DataError(f"{run.path} is damaged: a fold's result is missing")
        for repeat in repeats:
            is_same = (repeat.traits, repeat.seed) == (traits, run.record["seed"])
            if is_same and not any(fold.number in numbers for fold in repeat.folds):
                repeat.folds += folds
                repeat.paths.append(run.path)
                break
        else:
            repeats.append(Repeat(traits, run.record["seed"], folds, [run.path]))
    for repeat in repeats:
        repeat.folds.sort(key=lambda fold: fold.number)
        repeat.traits["folds"] = [fold.number for fold in repeat.folds]
    return repeats


def _traits(record: Mapping[str, Any]) -> dict[str, Any]:
    """All that sets a system apart. Which folds a job happened to run does not."""
    traits = decisive(record["config"])
    del traits["seed"], traits["data.fold"]
    if not isinstance(traits.get("data.folds"), int):
        traits.pop("data.folds", None)
    return traits | {"code": record["code"], "data": digest(sorted(record["data_sha256"].values()))}


def _systems(repeats: Sequence[Repeat]) -> list[System]:
    """A seed that comes again starts another system, so that a rerun is set beside the original."""
    systems: dict[tuple[str, int], System] = {}
    for index, repeat in enumerate(repeats):
        earlier = sum((other.traits, other.seed) == (repeat.traits, repeat.seed) for other in repeats[:index])
        systems.setdefault((json.dumps(repeat.traits, sort_keys=True), earlier), []).append(repeat)
    return list(systems.values())


def _summary(system: System) -> dict[str, Any]:
    summary = {
        "runs": [str(path) for repeat in system for path in repeat.paths],
        "seeds": [repeat.seed for repeat in system],
        "examples": system[0].metrics["examples"],
        "train_seconds": fmean(repeat.metrics["seconds"]["train"] for repeat in system),
    }
    for name in filter(system[0].metrics.__contains__, METRICS):
        values = {figure: [repeat.metrics[name][figure] for repeat in system] for figure in FIGURES}
        summary[name] = {figure: fmean(values[figure]) for figure in FIGURES}
        summary[name]["f1_sd"] = stdev(values["f1"]) if len(system) > 1 else None
    return summary


def _against(system: System, first: System, metric: str) -> dict[str, Any] | None:
    """Return None unless both were tested on the same examples."""
    ours, theirs = ([outcomes_of(repeat.folds) for repeat in each] for each in (system, first))
    if _examples(ours[0]) != _examples(theirs[0]):
        return None
    changes: dict[str, list[dict[str, Any]]] = {"won": [], "lost": []}
    for new, old in zip(zip(*ours, strict=True), zip(*theirs, strict=True), strict=True):
        gain = fmean(each.is_right(metric) for each in new) - fmean(each.is_right(metric) for each in old)
        if gain:
            wrong = next(each for each in (old if gain > 0 else new) if not each.is_right(metric))
            case = {"sentence": wrong.sentence, "gold": wrong.gold, "wrong": wrong.meaning, "gain": gain}
            changes["won" if gain > 0 else "lost"].append(case)
    return {
        "p_value": paired_p_value(_mean_tallies(theirs, metric), _mean_tallies(ours, metric)),
        **{side: sorted(cases, key=lambda case: -abs(case["gain"])) for side, cases in changes.items()},
    }


def _examples(outcomes: Sequence[Outcome]) -> list[tuple[str, str]]:
    return [(outcome.sentence, outcome.gold) for outcome in outcomes]


def _mean_tallies(seeds: Sequence[Sequence[Outcome]], metric: str) -> NDArray[np.float64]:
    return np.asarray(np.mean([[each.verdict[metric] for each in outcomes] for outcomes in seeds], axis=0))
