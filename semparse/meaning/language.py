"""A meaning language: a notation, and what counts as the same meaning in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from semparse.meaning.notation import NOTATIONS, detect_notation, is_keyword, unquote
from semparse.meaning.tree import Tree


@dataclass(frozen=True)
class Language:
    notation: str = "call"
    unordered: frozenset[str] = frozenset()
    """Functions whose arguments may come in any order."""

    @classmethod
    def detect(cls, meanings: Sequence[str], unordered: Iterable[str] = ()) -> "Language":
        return cls(detect_notation(meanings), frozenset(unordered))

    def read(self, text: str) -> Tree:
        return NOTATIONS[self.notation].read(text)

    def write(self, tree: Tree) -> str:
        return NOTATIONS[self.notation].write(tree)

    def canonical(self, tree: Tree) -> Tree:
        """Return a tree that is equal for two meanings exactly when they mean the same."""
        if not tree.children:
            return Tree(unquote(tree.label))
        children = [self.canonical(child) for child in tree.children]
        if tree.label in self.unordered:
            children.sort()
        else:
            children.sort(key=lambda child: child.label if is_keyword(child.label) else "")
        return Tree(tree.label, tuple(children))
