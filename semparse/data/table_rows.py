"""Rows from CSV and TSV files as people and spreadsheets save them."""

import csv
import io
import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from semparse.data.rows import Columns, Row, fold_label
from semparse.errors import DataError

_log = logging.getLogger(__name__)

_DELIMITERS = "\t,;|"
_LINES_SEARCHED = 20
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"]|"")*+)"(?![^\t\n])')
_QUOTED_TEXT = re.compile(r"""'[^']*'|"[^"]*\"""")

Line = tuple[str, list[str]]
"""Its origin and its cells."""


class Header(NamedTuple):
    line: int
    delimiter: str


def find_header(text: str, columns: Columns) -> Header | None:
    """Find the line that names the required columns, which may sit below a title."""
    for number, line in _first_lines(text):
        for delimiter in _DELIMITERS:
            if columns.are_named_by(line.split(delimiter)):
                return Header(number, delimiter)
    return None


def table_rows(text: str, path: str, columns: Columns, header: Header | None) -> list[Row]:
    delimiter = header.delimiter if header else _guess_delimiter(text)
    *title, body = text.split("\n", header.line - 1 if header else 0)
    for number, line in enumerate(title, 1):
        if line.strip(f' "{delimiter}'):
            _log.warning("%s, line %d: skipped, since it is above the header: %.80s", path, number, line)
    lines = [(origin, cells) for origin, cells in _cells(body, delimiter, path, len(title) + 1) if any(cells)]
    if not lines:
        return []
    if header:
        return list(_headed_rows(lines, columns, delimiter))
    return list(_headless_rows(lines, columns, delimiter))


def _headed_rows(lines: Sequence[Line], columns: Columns, delimiter: str) -> Iterator[Row]:
    for number, (origin, cells) in enumerate(lines):
        if number == 0 or columns.are_named_by(cells):  # joined files each bring their own header
            places, width = columns.locate(cells, origin), _width(cells)
        elif _width(cells) > width or _is_cut(cells, places[1], delimiter):
            raise DataError(f"{origin}: the cells do not match the header. {_advice(delimiter)}")
        else:
            yield _row(cells, places, origin)


def _headless_rows(lines: Sequence[Line], columns: Columns, delimiter: str) -> Iterator[Row]:
    first_origin, first = lines[0]
    if set(columns.names) & set(map(fold_label, first)):
        columns.locate(first, first_origin)  # a header that lacks a column: this says which
    margin = min(next(place for place, cell in enumerate(cells) if cell) for _, cells in lines)
    places = range(margin, margin + len(columns.names))
    for origin, cells in lines:
        is_one_meaning = delimiter != "\t" and _open_brackets(cells[0]) > 0 > _open_brackets(cells[-1])
        if _width(cells) > places.stop or is_one_meaning or _is_cut(cells, places[1], delimiter):
            raise DataError(
                f"{origin}: too many cells. {_advice(delimiter)}, "
                f"or add a header that names the {' and '.join(columns.required)} columns"
            )
        if len(cells) == 1:
            raise DataError(
                f"{origin}: expected a {' and a '.join(columns.required)} separated by {delimiter!r}. "
                "A title needs a header below it"
            )
        yield _row(cells, places, origin)


def _row(cells: Sequence[str], places: Sequence[int | None], origin: str) -> Row:
    return Row(tuple(["" if at is None or at >= len(cells) else cells[at] for at in places]), origin)


def _first_lines(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(io.StringIO(text), 1)
    return islice(((number, line) for number, line in lines if line.strip()), _LINES_SEARCHED)


def _guess_delimiter(text: str) -> str:
    lines = [re.sub(r'"[^"]*"', "", line) for _, line in _first_lines(text)]
    if 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"
    # Sentences and meanings hold commas far more often than semicolons, so a tie goes to the semicolon.
    semicolons, commas = (sum(mark in line for line in lines) for mark in ";,")
    return ";" if semicolons >= max(commas, 1) else ","


def _cells(text: str, delimiter: str, path: str, first_line: int) -> Iterator[Line]:
    literal = delimiter == "\t" and not _quoted_by_spreadsheet(text)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line = first_line
    try:
        for cells in reader:
            yield f"{path}, line {line}", [cell.strip() for cell in cells]
            line = first_line + reader.line_num
    except csv.Error as error:
        raise DataError(
            f"{path}, line {line}: {error}. A cell that starts with a double quote must end with one, "
            "and double those inside it"
        ) from error


def _quoted_by_spreadsheet(text: str) -> bool:
    """Tell a spreadsheet's quotes from those that belong to the sentences and meanings of a TSV file.

    A spreadsheet leaves no quote outside a quoted cell, and quotes either every cell or those that need it.
    """
    quoted, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
    if '"' in rest or any("\t" in cell and "\n" in cell for cell in quoted):
        return False
    return (
        any('""' in cell for cell in quoted)
        or all(re.search(r"[\t\n,;]", cell) for cell in quoted)
        or not re.search(r"[^\s\d.-]", rest)
    )


def _width(cells: Sequence[str]) -> int:
    return max(place for place, cell in enumerate(cells, 1) if cell)


def _is_cut(cells: Sequence[str], place: int | None, delimiter: str) -> bool:
    """Whether a bracket or a quoted constant opens in the cell of the meaning and closes in a later one."""
    if delimiter == "\t" or place is None or place + 1 >= len(cells):
        return False
    cell, *later = cells[place:]
    if re.fullmatch("'[^']*", cell):
        return any(rest.endswith("'") for rest in later)
    return _open_brackets(cell) > 0 >= _open_brackets(",".join([cell, *later]))


def _open_brackets(text: str) -> int:
    text = _QUOTED_TEXT.sub("", text)
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _advice(delimiter: str) -> str:
    if delimiter == "\t":
        return "Remove the extra tab"
    return f"Put double quotes around a cell that holds {delimiter!r}"
