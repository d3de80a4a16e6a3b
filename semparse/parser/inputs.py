"""The forms in which the Python API takes examples, entities and executors."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from semparse.data.corpus import Entity, Example
from semparse.data.files import are_swapped, read_entities, read_examples
from semparse.domains import Executor, builtin_executor
from semparse.domains.functions import function_executor
from semparse.errors import DataError

Examples = str | os.PathLike[str] | Iterable[Sequence[str] | Mapping[str, str] | Example]
"""A file, or (sentence, meaning) pairs."""
Entities = str | os.PathLike[str] | Mapping[str, str] | Iterable[Sequence[str] | Mapping[str, str]] | None
"""A file, a mapping from name to constant, or (name, constant) or (name, constant, type) rows."""
ExecutorSource = object
"""A built-in executor's name, or your functions: a mapping of names to them, a module or an object."""


def as_examples(source: Examples) -> list[Example]:
    if isinstance(source, str | os.PathLike):
        return read_examples(source)
    examples = []
    for number, row in enumerate(source.items() if isinstance(source, Mapping) else source, 1):
        if not isinstance(row, Example):
            sentence, meaning = _fields(row, ("sentence", "meaning"), f"example {number}")
            row = Example(sentence, meaning, f"example {number}")
        examples.append(row)
    if are_swapped(examples):
        raise DataError("the examples look like (meaning, sentence) pairs, but the sentence comes first")
    return examples


def as_entities(source: Entities) -> list[Entity]:
    if isinstance(source, str | os.PathLike):
        return read_entities(source)
    if isinstance(source, tuple) and len(source) in (2, 3) and all(isinstance(each, str) for each in source):
        raise DataError(
            f"{source!r} could be one entity or several names: write [{source!r}] or {list(source)!r}"
        )
    rows = source.items() if isinstance(source, Mapping) else source or ()
    return [
        Entity(*_fields((row, row) if isinstance(row, str) else row, Entity._fields, f"entity {number}"))
        for number, row in enumerate(rows, 1)
    ]


def as_executor(source: ExecutorSource) -> Executor | None:
    if source is None:
        return None
    return builtin_executor(source) if isinstance(source, str) else function_executor(source)


def _fields(row: object, names: Sequence[str], where: str) -> list[str]:
    """The first two names are required."""
    values = [row[name] for name in takewhile(row.__contains__, names)] if isinstance(row, Mapping) else row
    if not (
        isinstance(values, list | tuple)
        and 2 <= len(values) <= len(names)
        and all(isinstance(value, str) for value in values)
    ):
        raise DataError(f"{where} should be the strings ({', '.join(names)}), but is {row!r:.80}")
    return list(values)
