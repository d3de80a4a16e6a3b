"""`report.html`: one page that shows a run, and needs no other file."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from statistics import fmean
from typing import TYPE_CHECKING, Any

from semparse.evaluate.metrics import METRICS
from semparse.experiment import charts
from semparse.experiment.outcomes import FoldResult, Outcome, outcomes_of
from semparse.experiment.printing import interval
from semparse.parser.explaining.drawing import STYLE, Drawing
from semparse.parser.settings import flatten

if TYPE_CHECKING:
    from jinja2 import Template

MOST_ERRORS = 300
FEATURES_OF_A_TEMPLATE = 8
_SMALLEST_BAND = 1 / 8


def render(record: Mapping[str, Any], metrics: Mapping[str, Any], folds: Sequence[FoldResult]) -> str:
    outcomes = outcomes_of(folds)
    names = [name for name in METRICS if name in metrics]
    judged = [name for name in names if name != "partial"]  # those by which a sentence is right or wrong
    errors = [outcome for outcome in outcomes if outcome.error]
    losses = {
        f"fold {fold.number}": [(epoch["number"], epoch["loss"]) for epoch in fold.history] for fold in folds
    }
    bands = length_bands(outcomes)
    by_length = {
        name: [
            (at, 100 * fmean(each.is_right(name) for each in band)) for at, band in enumerate(bands.values())
        ]
        for name in judged
    }
    return _template().render(
        record=record,
        config=record["config"],
        settings=flatten(record["config"]),
        metrics=metrics,
        names=names,
        folds=folds,
        learning=charts.chart(losses, from_zero=True),
        by_length=charts.chart(by_length, list(bands), from_zero=True),
        coverage=charts.chart({name: precision_by_coverage(outcomes, name) for name in judged}),
        error_count=len(errors),
        errors=sorted(errors[:MOST_ERRORS], key=lambda outcome: -(outcome.confidence or 0)),
    )


def length_bands(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    """Group the sentences by length, into bands of about equal size."""
    ordered = sorted(outcomes, key=lambda outcome: outcome.tokens)
    least = _SMALLEST_BAND * len(ordered)
    bands: list[list[Outcome]] = [[]]
    for outcome in ordered:
        if len(bands[-1]) >= least and outcome.tokens > bands[-1][-1].tokens:
            bands.append([])
        bands[-1].append(outcome)
    if len(bands[-1]) < least / 2:
        bands[-2:] = [bands[-2] + bands[-1]]
    return {"–".join(map(str, dict.fromkeys([band[0].tokens, band[-1].tokens]))): band for band in bands}


def precision_by_coverage(outcomes: Sequence[Outcome], metric: str) -> list[charts.Point]:
    """For each threshold on confidence: the percent of sentences answered, and the percent of those right."""
    parsed = sorted((each for each in outcomes if each.meaning), key=lambda each: -(each.confidence or 0))
    rights = accumulate(each.is_right(metric) for each in parsed)
    # A threshold cannot separate equal confidences, so the last of them stands for all.
    points = {
        each.confidence: (100 * count / len(outcomes), 100 * right / count)
        for count, (each, right) in enumerate(zip(parsed, rights, strict=True), 1)
    }
    return list(points.values())


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    pages = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    pages.filters |= {"interval": interval, "drawn": lambda fields: Drawing.from_json(fields).html()}
    return pages.get_template("report.html.jinja", globals={"drawing_style": STYLE, "plot": charts})
