"""A derivation laid out over its words, for terminals and for pages."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.cells import cell_len, chop_cells

if TYPE_CHECKING:
    from semparse.data.tokens import Sentence
    from semparse.scoring.forest import Step

NO_WORD = "∅"
STYLE = """
.semparse-drawing { overflow-x: auto; }
.semparse-drawing table { width: auto; table-layout: auto; border-collapse: separate; border-spacing: 3px; }
.semparse-drawing tr { background: none !important; }
.semparse-drawing table :is(td, th) { text-align: center; border: 0; padding: 2px 7px; }
.semparse-drawing table td:not(:empty) { font: 12px/1.4 ui-monospace, Menlo, Consolas, monospace;
  background: #3b82f622; border-top: 2px solid #3b82f6; border-radius: 5px 5px 0 0; }
.semparse-drawing table th { font-size: 15px; font-weight: 500; white-space: nowrap; color: inherit; }
"""
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_BRACKET = len("┌  ┐")
_NARROWEST_LABEL = 16


class Bracket(NamedTuple):
    """A label over the columns from `start` up to `end`."""

    label: str
    start: int
    end: int


class Drawing(NamedTuple):
    words: Sequence[str]
    """One to a column, as typed. A step that covers no words gets a column of its own."""
    rows: Sequence[Sequence[Bracket]]
    """From the root down, each from left to right."""

    @classmethod
    def of(cls, root: "Step", sentence: "Sentence") -> "Drawing":
        words: list[str] = []
        rows: list[list[Bracket]] = []
        placed = 0

        def add_words(end: int) -> None:
            nonlocal placed
            words.extend(sentence.typed(token, token + 1) for token in range(placed, end))
            placed = max(placed, end)

        def place(step: "Step") -> int:
            """Put a step just above its tallest child, and return its height."""
            add_words(step.start)
            start = len(words)
            children = sorted(step.children, key=lambda child: (child.start, child.end))
            height = 1 + max([place(child) for child in children], default=-1)
            add_words(step.end)
            if len(words) == start:
                words.append(NO_WORD)
            if height == len(rows):
                rows.append([])
            rows[height].append(Bracket(step.label, start, len(words)))
            return height

        place(root)
        add_words(len(sentence.tokens))
        return cls(words, rows[::-1])

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> "Drawing":
        return cls(fields[0], [[Bracket(*bracket) for bracket in row] for row in fields[1]])

    def html(self) -> str:
        """Return a table, for a page that has STYLE."""
        lines = []
        for row in self.rows:
            cells, column = [], 0
            for label, start, end in row:
                if start > column:
                    cells.append(f'<td colspan="{start - column}"></td>')
                cells.append(f'<td colspan="{end - start}">{escape(label)}</td>')
                column = end
            lines.append("".join(cells))
        lines.append("".join(f"<th>{escape(word)}</th>" for word in self.words))
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        return f'<div class="semparse-drawing"><table>{body}</table></div>'

    def text(self, width: int) -> str:
        """Fit the drawing to a terminal: fold long labels first, and then break the sentence into bands."""
        bands, start = [], 0
        for end in range(1, len(self.words) + 1):
            if end == len(self.words) or _span(self._band(start, end + 1)._widths(_NARROWEST_LABEL)) > width:
                bands.append("\n".join(self._band(start, end)._lines(width)))
                start = end
        return "\n\n".join(bands)

    def _band(self, first: int, last: int) -> "Drawing":
        rows = [
            [
                Bracket(printable(label), max(start, first) - first, min(end, last) - first)
                for label, start, end in row
                if start < last and end > first
            ]
            for row in self.rows
        ]
        return Drawing(self.words[first:last], [row for row in rows if row])

    def _widths(self, longest_label: int) -> list[int]:
        widths = [cell_len(word) for word in self.words]
        for row in reversed(self.rows):
            for label, start, end in row:
                lack = min(cell_len(label), longest_label) + _BRACKET - _span(widths[start:end])
                for column in range(start, end):
                    widths[column] += max(0, lack + column - start) // (end - start)
        return widths

    def _lines(self, width: int) -> Iterator[str]:
        candidates = map(self._widths, range(width, _NARROWEST_LABEL, -2))
        widths = next((each for each in candidates if _span(each) <= width), self._widths(_NARROWEST_LABEL))
        for row in self.rows:
            folded = [chop_cells(label, _span(widths[start:end]) - _BRACKET) for label, start, end in row]
            for number, pieces in enumerate(zip_longest(*folded, fillvalue="")):
                left, fill, right = "│ │" if number else "┌─┐"
                line = ""
                for (_, start, end), piece in zip(row, pieces, strict=True):
                    line += " " * (sum(widths[:start]) + start - cell_len(line))
                    line += left + _centred(f" {piece} ", _span(widths[start:end]) - 2, fill) + right
                yield line
        yield " ".join(_centred(*column) for column in zip(self.words, widths, strict=True)).rstrip()


def printable(text: str) -> str:
    """Keep a user's text from moving a terminal's cursor."""
    return _CONTROL.sub(" ", text)


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + len(widths) - 1


def _centred(text: str, width: int, fill: str = " ") -> str:
    spare = width - cell_len(text)
    return fill * (spare // 2) + text + fill * (spare - spare // 2)
