"""What the readers of tables and of JSON share: the columns wanted, and a row of their values."""

from collections.abc import Sequence
from typing import NamedTuple

from semparse.errors import DataError


class Row(NamedTuple):
    values: tuple[str, ...]
    """One for each column, stripped, and empty where the file gives none."""
    origin: str


class Columns(NamedTuple):
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.required + self.optional

    def are_named_by(self, labels: Sequence[str]) -> bool:
        return set(self.required) <= set(map(fold_label, labels))

    def locate(self, labels: Sequence[str], origin: str) -> list[int | None]:
        """Find each column among a header's cells or an object's keys, whatever their case."""
        folded = [fold_label(label) for label in labels]
        for name in self.names:
            if folded.count(name) > 1:
                raise DataError(f"{origin}: {name} appears twice; keep one")
            if name in self.required and name not in folded:
                raise DataError(f"{origin}: there is no {name} among {', '.join(map(repr, labels))}")
        return [folded.index(name) if name in folded else None for name in self.names]


def fold_label(label: str) -> str:
    return label.strip().removeprefix("#").strip("\"' \ufeff").casefold()
