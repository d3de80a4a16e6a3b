"""Why a parser chose one meaning over the next best."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from semparse.parser.explaining.drawing import printable
from semparse.parser.parse import Parse
from semparse.scoring.head import Head

_SHOWN_EACH_WAY = 6
_STYLE = """
.semparse-reasons td { padding: 1px 10px 1px 0; text-align: left; font: 13px/1.5 ui-monospace, monospace; }
.semparse-reasons td:first-child { text-align: right; }
.semparse-reasons span { display: block; height: 10px; border-radius: 2px; }
"""


class Reason(NamedTuple):
    feature: str
    effect: float
    """Its weight, times how much more often it fires in the parse than in the runner-up."""


@dataclass(frozen=True, repr=False)
class Explanation:
    parse: Parse
    runner_up: Parse | None
    reasons: list[Reason]
    """Every feature on which the two differ, from most for the parse to most against it."""

    @classmethod
    def of(cls, parses: Sequence[Parse], head: Head) -> "Explanation":
        best, runner_up = parses[0], parses[1] if len(parses) > 1 else None
        surplus = Counter(best.source.features().tolist())
        if runner_up:
            surplus.subtract(runner_up.source.features().tolist())
        weights = head.weight.flatten()[list(surplus)].tolist()
        reasons = [
            Reason(head.describe(index), count * weight)
            for (index, count), weight in zip(surplus.items(), weights, strict=True)
            if count * weight
        ]
        return cls(best, runner_up, sorted(reasons, key=lambda reason: (-reason.effect, reason.feature)))

    @property
    def margin(self) -> float:
        return self.parse.score - (self.runner_up.score if self.runner_up else 0.0)

    def text(self, width: int | None = None) -> str:
        width = width or shutil.get_terminal_size().columns
        blocks = [
            f"{title} (confidence {parse.confidence:.2f}): {printable(parse.meaning)}\n\n"
            + parse.drawing.text(width)
            for title, parse in self._parses()
        ]
        reasons = [f"{effect:+8.2f}  {printable(feature)}" for feature, effect in self._strongest()]
        return "\n\n".join([*blocks, "\n".join([self._verdict(), *reasons])])

    def page(self) -> str:
        """Return a whole HTML page, which needs no other file."""
        sentence = escape(self.parse.sentence.text)
        return (
            f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{sentence}</title>\n'
            '<body style="font-family: system-ui, sans-serif; margin: 2em">\n'
            f'<h2 dir="auto">{sentence}</h2>\n{self._repr_html_()}\n</body></html>\n'
        )

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        parses = "".join(f"<h4>{title}</h4>{parse._repr_html_()}" for title, parse in self._parses())
        reasons = self._strongest()
        largest = max(abs(effect) for _, effect in reasons) or 1.0
        rows = "".join(
            f'<tr><td>{effect:+.2f}</td><td><span style="width: {120 * abs(effect) / largest:.0f}px; '
            f'background: {"#3b82f6" if effect > 0 else "#f59e0b"}"></span></td>'
            f"<td>{escape(feature)}</td></tr>"
            for feature, effect in reasons
        )
        table = f'<table class="semparse-reasons">{rows}</table>'
        return f"<style>{_STYLE}</style>{parses}<h4>{self._verdict()}</h4>{table}"

    def _parses(self) -> Iterator[tuple[str, Parse]]:
        yield "Parse", self.parse
        if self.runner_up:
            yield "Runner-up", self.runner_up

    def _verdict(self) -> str:
        if self.runner_up:
            return f"The parse leads by {self.margin:.2f}. What decided (+ for it, - for the runner-up):"
        return f"There is no other meaning. What makes up the score of {self.margin:.2f}:"

    def _strongest(self) -> list[Reason]:
        """The strongest each way, and a last line that makes them add up to the margin."""
        shown = [reason for reason in self.reasons[:_SHOWN_EACH_WAY] if reason.effect > 0]
        shown += [reason for reason in self.reasons[-_SHOWN_EACH_WAY:] if reason.effect < 0]
        return [*shown, Reason("everything else", self.margin - sum(reason.effect for reason in shown))]


def strongest_features(head: Head, most: int) -> dict[str, list[tuple[str, float]]]:
    """Return each template's largest weights, at most one to a row, with the strongest template first."""
    weights, columns = head.weight.max(1)
    order = weights.argsort(descending=True, stable=True)[: int((weights > 0).sum())]
    strongest: dict[str, list[tuple[str, float]]] = {}
    for row in order.tolist():
        template = head.names[row].partition("=")[0]
        if len(features := strongest.setdefault(template, [])) < most:
            name = head.describe(row * head.width + int(columns[row]))
            features.append((name.removeprefix(f"{template}="), round(float(weights[row]), 3)))
    return strongest
