"""A meaning language: a notation, and what counts as the same meaning in it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from semparse.errors import MeaningError
from semparse.meaning.lambdas import are_lambda_forms, normalise
from semparse.meaning.notation import NOTATIONS, detect_notation, is_keyword, unquote
from semparse.meaning.tree import Tree

_SAMPLE = 1000


@dataclass(frozen=True)
class Language:
    notation: str = "call"
    unordered: frozenset[str] = frozenset()
    """Functions whose arguments may come in any order."""
    lambdas: bool = False
    """Whether meanings bind variables, so that variable names and conjunct order do not matter."""

    @classmethod
    def detect(cls, meanings: Sequence[str], unordered: Iterable[str] = ()) -> "Language":
        notation, trees = detect_notation(meanings), []
        for text in meanings[:: 1 + len(meanings) // _SAMPLE]:
            with suppress(MeaningError):  # reported by whoever reads it, with its file and line
                trees.append(NOTATIONS[notation].read(text))
        return cls(notation, frozenset(unordered), are_lambda_forms(trees))

    def read(self, text: str) -> Tree:
        return NOTATIONS[self.notation].read(text)

    def write(self, tree: Tree) -> str:
        return NOTATIONS[self.notation].write(tree)

    def canonical(self, tree: Tree) -> Tree:
        """Return a tree that is equal for two meanings exactly when they mean the same."""
        return _canonical(self, tree)

    def _ordered(self, label: str, children: list[Tree]) -> Tree:
        if not children:
            return Tree(unquote(label))
        if label in self.unordered:
            children.sort()
        else:
            children.sort(key=lambda child: child.label if is_keyword(child.label) else "")
        return Tree(label, tuple(children))


@lru_cache(maxsize=1 << 14)
def _canonical(language: Language, tree: Tree) -> Tree:
    if language.lambdas:
        return normalise(tree, language._ordered)
    return language._ordered(tree.label, [_canonical(language, child) for child in tree.children])
