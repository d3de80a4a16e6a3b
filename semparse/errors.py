"""Errors that a user can fix. Entry points print them without a traceback."""

from collections.abc import Collection


class SemparseError(Exception):
    """The base of every such error."""


class DataError(SemparseError, ValueError):
    """A file of examples or names is missing, malformed or ambiguous."""


class MeaningError(DataError):
    """A meaning is not well formed. `column` counts from 1 within the meaning's text."""

    def __init__(self, problem: str, column: int) -> None:
        super().__init__(problem, column)
        self.problem = problem
        self.column = column

    def __str__(self) -> str:
        return f"column {self.column}: {self.problem}"


class SentenceError(SemparseError, ValueError):
    """A sentence is empty, too long or not text."""


class SettingsError(SemparseError, ValueError):
    """A setting is unknown, out of range or impossible on this machine."""


class ModelError(SemparseError):
    """A model cannot be saved, loaded or used as asked."""


class ExecutionError(SemparseError):
    """An executor cannot answer a meaning."""


def require(key: str, value: object, valid: Collection[object]) -> None:
    """Refuse a setting that is not among its choices."""
    if value not in valid:
        raise SettingsError(f"{key} is {value!r}, but must be one of: {', '.join(map(str, valid))}")
