"""Users' files of examples, names and predictions: TSV, CSV, JSON Lines or a JSON array."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from semparse.data.corpus import Entity, Example
from semparse.data.json_rows import is_json, json_rows
from semparse.data.rows import Columns, Row
from semparse.data.table_rows import find_header, table_rows
from semparse.errors import DataError

_EXAMPLES = Columns(("sentence", "meaning"))
_ENTITIES = Columns(("name", "constant"), optional=("type",))
_PLAIN_WORDS = re.compile(r"[^\W\d]+(?:[ -][^\W\d]+){0,2}")


def read_examples(path: str | PathLike[str]) -> list[Example]:
    """Read sentences with their meanings, which stay text."""
    rows, named = _rows(_read_text(path), path, _EXAMPLES)
    rows = rows if named else _sentence_first(rows)
    _check_complete(rows, named, path, _EXAMPLES)
    return [Example(sentence, meaning, origin) for (sentence, meaning), origin in rows]


def read_entities(path: str | PathLike[str]) -> list[Entity]:
    rows, named = _rows(_read_text(path), path, _ENTITIES)
    _check_complete(rows, named, path, _ENTITIES)
    return [Entity(*row.values) for row in rows]


def read_predictions(path: str | PathLike[str]) -> list[str | None]:
    """Read a meaning from each line, JSON object or example. A blank or null one is no parse."""
    text = _read_text(path)
    lines = [line.strip() for line in text.removesuffix("\n").split("\n")] if text else []
    if is_json(text, Path(path).suffix):
        meanings = [row.values[0] for row in json_rows(text, str(path), Columns(("meaning",)))]
    elif find_header(text, _EXAMPLES) or _is_two_columns(text, Path(path).suffix):
        rows, named = _rows(text, path, _EXAMPLES)
        meanings = [row.values[1] for row in (rows if named else _sentence_first(rows))]
    else:
        meanings = lines[1:] if lines and lines[0].casefold() == "meaning" else lines
    return [meaning or None for meaning in meanings]


def are_swapped(pairs: Sequence[Sequence[object]]) -> bool:
    """Say whether most first values look like meanings, and most second ones do not."""
    first, second = _bracketed(pairs)
    return first > len(pairs) / 2 > second


def _bracketed(pairs: Sequence[Sequence[object]]) -> list[int]:
    return [sum(str(pair[side]).endswith((")", "]")) for pair in pairs) for side in (0, 1)]


def _read_text(path: str | PathLike[str]) -> str:
    advice = "save it as text in UTF-8 (in a spreadsheet: CSV UTF-8)"
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise DataError(f"{path}, line {line}: this is not UTF-8; {advice}") from error
    if "\0" in text:
        raise DataError(f"{path} holds NUL bytes, so it is not UTF-8 text; {advice}")
    return text


def _rows(text: str, path: str | PathLike[str], columns: Columns) -> tuple[list[Row], bool]:
    """Return the rows, and whether the file names its columns."""
    if is_json(text, Path(path).suffix):
        return json_rows(text, str(path), columns), True
    header = find_header(text, columns)
    try:
        return table_rows(text, str(path), columns, header), header is not None
    except DataError:
        if not header and Path(path).suffix.lower() == ".tsv" and "\t" not in text:
            raise DataError(f"{path} has no tabs. Put a tab, not spaces, between its columns") from None
        raise


def _sentence_first(rows: list[Row]) -> list[Row]:
    """Order the columns of examples that came with no header."""
    if not rows:
        return rows
    # Plain words are a well-formed constant, so these two mistakes would otherwise pass for examples.
    first, second = _bracketed([row.values for row in rows])
    if max(first, second) >= len(rows) / 2 and all(map(_PLAIN_WORDS.fullmatch, rows[0].values)):
        raise DataError(
            f"{rows[0].origin}: {rows[0].values} looks like a header. Name the columns sentence and "
            "meaning, or put such a header above it if it is an example"
        )
    if are_swapped([row.values for row in rows]):
        return [Row(row.values[::-1], row.origin) for row in rows]
    return rows


def _is_two_columns(text: str, suffix: str) -> bool:
    return suffix.lower() == ".csv" or any("\t" in line.strip() for line in text.split("\n"))


def _check_complete(rows: Sequence[Row], named: bool, path: str | PathLike[str], columns: Columns) -> None:
    if not rows:
        raise DataError(f"{path} has no rows of {' and '.join(columns.required)}")
    for row in rows:
        for column, value in zip(columns.required, row.values, strict=False):
            if not value:
                hint = " (if this is a title, put a header below it)" if row is rows[0] and not named else ""
                raise DataError(f"{row.origin}: the {column} is empty{hint}")
