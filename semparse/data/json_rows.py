"""Rows from JSON Lines or a JSON array, each with the line that it starts on."""

import json
import re
from collections.abc import Iterator

from semparse.data.rows import Columns, Row
from semparse.errors import DataError

_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{]\s*")')
_ARRAY_START = re.compile(r"\s*\[\s*(?=[\[{\]])")
_SPACE = re.compile(r"\s*")
_COMMA = re.compile(r"\s*,?\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Numbers keep their spelling, and objects become tuples of pairs so that a repeated key shows.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str)


def is_json(text: str, suffix: str) -> bool:
    return suffix.lower() in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text) is not None


def json_rows(text: str, path: str, columns: Columns) -> list[Row]:
    try:
        return [_row(record, f"{path}, line {line}", columns) for line, record in _records(text)]
    except json.JSONDecodeError as error:
        raise DataError(
            f"{path}, line {error.lineno}, column {error.colno}: bad JSON: {error.msg}"
        ) from error
    except RecursionError as error:
        raise DataError(f"{path}: the JSON nests too deeply") from error


def _records(text: str) -> Iterator[tuple[int, object]]:
    separator, position, end = _SPACE, len(text) - len(text.lstrip()), len(text)
    if array := _ARRAY_START.match(text):
        _DECODER.decode(text)  # checks the whole array, so that the walk below can trust it
        separator, position, end = _COMMA, array.end(), text.rindex("]")
    line, counted = 1, 0
    while position < end:
        line, counted = line + text.count("\n", counted, position), position
        record, position = _DECODER.raw_decode(text, position)
        yield line, record
        if gap := separator.match(text, position):
            position = gap.end()


def _row(record: object, origin: str, columns: Columns) -> Row:
    if isinstance(record, tuple):
        places = columns.locate([key for key, _ in record], origin)
        values = [None if place is None else record[place][1] for place in places]
    elif isinstance(record, list) and len(columns.required) <= len(record) <= len(columns.names):
        values = record + [None] * (len(columns.names) - len(record))
    else:
        raise DataError(f"{origin}: expected an object with {' and '.join(columns.required)}")
    for name, value in zip(columns.names, values, strict=True):
        if value is not None and (not isinstance(value, str) or _SURROGATE.search(value)):
            raise DataError(f"{origin}: the {name} must be a string of valid text")
    return Row(tuple([(value or "").strip() for value in values]), origin)
