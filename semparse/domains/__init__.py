"""Executors, which turn a meaning into its answer."""

import dataclasses
import json
from collections.abc import Callable, Mapping, Set
from functools import cache
from importlib import import_module

from semparse.errors import require
from semparse.meaning.tree import Tree

Executor = Callable[[Tree], object]
"""Answers a meaning, or raises ExecutionError. Compare answers with `answer_key`."""

BUILTIN = ("demo", "geoquery")


def builtin_executor(name: str) -> Executor:
    """Return an executor that loads on first use, so that parsing never waits for a database to download."""
    require("the built-in executor", name, BUILTIN)

    @cache
    def loaded() -> Executor:
        executor: Executor = import_module(f"{__name__}.{name}").load_executor()
        return executor

    return lambda meaning: loaded()(meaning)


def answer_key(answer: object) -> str:
    """Return JSON text that is equal for two answers exactly when they count as the same.

    Sets and mappings have no order, lists and tuples do, and 5 differs from 5.0.
    """
    return json.dumps(_plain(answer), ensure_ascii=False)


def _plain(value: object) -> object:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Set):
        return sorted(map(_plain, value), key=json.dumps)
    if isinstance(value, Mapping):
        items = [(key if isinstance(key, str) else answer_key(key), _plain(value[key])) for key in value]
        return dict(sorted(items, key=lambda item: item[0]))
    if hasattr(value, "tolist"):  # arrays, whose repr is abridged
        return _plain(value.tolist())
    # The default repr holds an address, so equal objects would never match.
    if hasattr(value, "__dict__") and (
        dataclasses.is_dataclass(value) or type(value).__repr__ is object.__repr__
    ):
        return {type(value).__name__: _plain(vars(value))}
    return repr(value)
