"""Functions whose arguments the chart finds as a list, in sentence order, and how to put them in place."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from semparse.meaning.notation import is_keyword
from semparse.meaning.tree import Tree

POSITION = "\0#"
"""Starts the label of a node that marks a positional argument's place, so that it acts as a keyword."""


@dataclass
class ArgumentList:
    any_order: bool = False
    """The sentence's order of the arguments need not be the meaning's."""
    marked: bool = False
    """Positional arguments are wrapped in POSITION nodes."""
    required: list[str] = field(default_factory=list)
    """Keywords and positions that every training example has."""
    precedes: dict[str, list[str]] = field(default_factory=dict)
    """For each label, the sibling labels that usually come after it."""

    def arrange(self, spoken: Sequence[Tree], silent: Sequence[Tree]) -> tuple[Tree, ...]:
        """Order the arguments found in the sentence and those that no word expresses."""
        arranged, loose = ([], [*spoken, *silent]) if self.any_order else (list(spoken), list(silent))
        for argument in loose:
            later = self.precedes.get(argument.label, ())
            place = next((at for at, other in enumerate(arranged) if other.label in later), len(arranged))
            arranged.insert(place, argument)
        if not self.marked:
            return tuple(arranged)
        marks = sorted(argument for argument in arranged if argument.label.startswith(POSITION))
        return (*marks, *(argument for argument in arranged if not argument.label.startswith(POSITION)))

    def allows(self, arguments: Sequence[Tree]) -> bool:
        """Refuse a repeated or missing keyword, and a gap in the positions."""
        labels = Counter(argument.label for argument in arguments if is_named(argument.label))
        positions = [label for label in labels if label.startswith(POSITION)]
        return (
            all(count == 1 for count in labels.values())
            and all(label in labels for label in self.required)
            and positions == [_position(index) for index in range(len(positions))]
        )


class Arguments(dict[str, ArgumentList]):
    """The variadic functions, by label."""

    def mark(self, tree: Tree) -> Tree:
        """Turn a user's meaning into the tree that the grammar builds."""
        if not self or not tree.children:
            return tree
        children = [self.mark(child) for child in tree.children]
        if tree.label in self and self[tree.label].marked:
            children = [
                child if is_keyword(child.label) else Tree(_position(index), (child,))
                for index, child in enumerate(children)
            ]
        return Tree(tree.label, tuple(children))

    def unmark(self, tree: Tree) -> Tree:
        if not self or not tree.children:
            return tree
        if tree.label.startswith(POSITION):
            return self.unmark(tree.children[0])
        return Tree(tree.label, tuple([self.unmark(child) for child in tree.children]))

    def well_formed(self, tree: Tree) -> bool:
        return not self or all(
            self[node.label].allows(node.children)
            for node in tree.nodes()
            if node.label in self and node.children
        )

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Arguments":
        return cls({label: ArgumentList(**values) for label, values in fields.items()})


def is_named(label: str) -> bool:
    return label.startswith(POSITION) or is_keyword(label)


def _position(index: int) -> str:
    return f"{POSITION}{index:03}"
