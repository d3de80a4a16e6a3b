"""A run's results as plain data, which needs no model to be pooled, compared or drawn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from semparse.evaluate.metrics import Tally, Verdict, summarise
from semparse.evaluate.resampling import intervals


@dataclass
class Outcome:
    """What became of one test example."""

    sentence: str
    gold: str
    meaning: str | None
    confidence: float | None
    verdict: Verdict
    error: str | None
    """The kind of mistake, unless the meaning is exact."""
    tokens: int
    drawing: Sequence[Any] | None = None
    """The fields of a Drawing, for as many errors as a report shows."""

    def is_right(self, metric: str) -> bool:
        right, given, wanted = self.verdict[metric]
        return right == given == wanted

    def to_line(self, fold: int) -> dict[str, Any]:
        """As a line of `predictions.jsonl`."""
        line = {key: getattr(self, key) for key in ("sentence", "gold", "meaning", "confidence")}
        correct = {metric: self.is_right(metric) for metric in self.verdict}
        return line | {"correct": correct, "error_kind": self.error, "fold": fold}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Outcome":
        verdict = {metric: Tally(*tally) for metric, tally in fields["verdict"].items()}
        return cls(**{**fields, "verdict": verdict})


@dataclass
class FoldResult:
    number: int
    outcomes: list[Outcome]
    seconds: dict[str, float]
    trained_on: int
    underivable: int
    history: list[dict[str, float]]
    """The fields of each Epoch."""
    features: Mapping[str, Sequence[tuple[str, float]]]
    """The strongest of each template."""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "FoldResult":
        return cls(**{**fields, "outcomes": list(map(Outcome.from_json, fields["outcomes"]))})


def outcomes_of(folds: Sequence[FoldResult]) -> list[Outcome]:
    return [outcome for fold in folds for outcome in fold.outcomes]


def measure(verdicts: Sequence[Verdict], errors: Sequence[str | None]) -> dict[str, Any]:
    kinds = Counter(filter(None, errors))
    return summarise(verdicts) | {"intervals": intervals(verdicts), "errors": dict(kinds.most_common())}


def pool(folds: Sequence[FoldResult]) -> dict[str, Any]:
    """Return the contents of `metrics.json`."""
    outcomes = outcomes_of(folds)
    return measure([outcome.verdict for outcome in outcomes], [outcome.error for outcome in outcomes]) | {
        "seconds": {stage: sum(fold.seconds[stage] for fold in folds) for stage in folds[0].seconds},
        "underivable": sum(fold.underivable for fold in folds),
    }
