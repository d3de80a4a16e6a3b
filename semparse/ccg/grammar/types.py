"""Types as sets of bits. Two types are compatible when they share a bit.

A type in a hierarchy has its own bit and those of its descendants, so it is compatible with exactly its
ancestors and descendants.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from semparse.errors import DataError, MeaningError
from semparse.meaning.lambdas import split_type
from semparse.meaning.notation import HEADLESS, NOTATIONS, is_keyword, is_quoted
from semparse.meaning.tree import Tree

POSITIONS = 4
"""Arguments past the third share one type."""
_HIDDEN = {"keywords": 1, "bag": 2, "sequence": 4}
_UNTYPED = 8
_FIRST_BIT, _BITS = 4, 59
ANY = (1 << 63) - _UNTYPED
"""Every type that a meaning can have: all but those of the hidden connectives."""


@dataclass
class Types:
    of_name: dict[str, int] = field(default_factory=dict)
    signatures: dict[str, list[int]] = field(default_factory=dict)
    """By `label/arity`: all that the function may return, then all that each argument may be."""

    @classmethod
    def fit(cls, hierarchy: str, signatures: str, meanings: Iterable[Tree]) -> "Types":
        """Read the two files' text, and widen the signatures to fit the training meanings.

        Without a file, an argument may be a constant of any declared type that it was seen with.
        """
        types = cls()
        parents = {
            item.label: item.children[0].label if item.children else "e"
            for item in _items(hierarchy, "types")
        }
        for name in parents:
            bit, seen = types._mask(name, new=True), {name}
            while (name := parents.get(name, "e")) not in seen and name != "e":
                types.of_name[name] = types._mask(name, new=True) | bit
                seen.add(name)
        for item in _items(signatures, "signatures"):
            if item.children:
                masks = [types._mask(child.label) for child in item.children]
                types._widen(item.label, [masks[-1], *masks[:-1]])
        for node in (node for meaning in meanings for node in meaning.nodes() if node.children):
            if not signatures:
                declared = ["" if child.children else _declared(child.label) for child in node.children]
                seen_with = [types._mask(name, new=True) if name else 0 for name in declared]
                types._widen(node.label, [ANY, *(mask | _UNTYPED for mask in seen_with)])
            elif known := types.signatures.get(f"{node.label}/{len(node.children)}"):
                for position, child in enumerate(node.children, 1):
                    if not known[position] & (mask := types._result(child.label, len(child.children))):
                        known[position] |= mask
        return types

    def masks(self, label: str, arity: int, role: str, detail: str) -> tuple[int, list[int]]:
        """Return the type of a symbol's result, and of each of its arguments."""
        if role in _HIDDEN:
            return _HIDDEN[role], [_HIDDEN[role] | (ANY if role != "keywords" else 0)] * POSITIONS
        accepts = [ANY] * POSITIONS
        if role == "plain" and detail:
            last = _HIDDEN[detail] | (ANY if detail != "keywords" else 0)
            accepts[min(arity, POSITIONS) - 1] = last | (ANY if arity > POSITIONS else 0)
        elif role == "plain":
            known = self.signatures.get(f"{label}/{arity}", [])[1:POSITIONS]
            accepts[: len(known)] = known
        return self._result(label, arity), accepts

    def _result(self, label: str, arity: int) -> int:
        if not arity:
            return self._mask(_declared(label))
        if arity == 1 and is_keyword(label):
            return _HIDDEN["keywords"]
        return self.signatures.get(f"{label}/{arity}", [ANY])[0]

    def _mask(self, name: str, *, new: bool = False) -> int:
        if new and name not in self.of_name and name != "e":
            self.of_name[name] = 1 << _FIRST_BIT + len(self.of_name) % _BITS
        return self.of_name.get(name, ANY)

    def _widen(self, label: str, masks: list[int]) -> None:
        known = self.signatures.setdefault(f"{label}/{len(masks) - 1}", masks)
        known[:] = [old | new for old, new in zip(known, masks, strict=True)]


def _declared(label: str) -> str:
    return "" if is_quoted(label) else split_type(label)[1]


def _items(text: str, what: str) -> tuple[Tree, ...]:
    """Read a file that is one list, with `//` comments."""
    try:
        tree = NOTATIONS["sexp"].read(re.sub("//.*", "", text).strip() or "()")
    except MeaningError as error:
        raise DataError(f"the list of {what} is malformed: {error}") from error
    return tree.children if tree.label == HEADLESS else (Tree(tree.label.strip("()")), *tree.children)
