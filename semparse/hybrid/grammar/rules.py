"""Rules: the typed fragments that meanings are built from."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from semparse.meaning.tree import HOLE, Tree


class Rule(NamedTuple):
    type: str
    template: Tree
    slots: tuple[str, ...] = ()
    """The type of each HOLE in the template, in pre-order."""
    variadic: bool = False
    """The template's last child, its only hole, stands for one or more children."""
    anchor: str = ""
    """If set, the rule is a value taken from the sentence, and this names its group in the lexicon."""

    def labels(self) -> list[str]:
        """List the functions and constants that the rule itself contributes."""
        return [node.label for node in self.template.nodes() if node != HOLE]

    def __str__(self) -> str:
        if self.anchor:
            return f"{self.type} -> <{self.anchor}>"
        slots = (f"{slot}..." if self.variadic else slot for slot in self.slots)
        return f"{self.type} -> {_show(self.template, slots)}"

    def predicate(self) -> str:
        """Show the rule without its types."""
        return f"<{self.anchor}>" if self.anchor else _show(self.template, iter("·" * len(self.slots)))

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Rule":
        result, template, slots, variadic, anchor = fields
        return cls(result, Tree.from_json(template), tuple(slots), variadic, anchor)


def fill(template: Tree, arguments: Iterator[Tree]) -> Tree:
    """Put the arguments into the template's holes."""
    if not template.children:
        return next(arguments) if template == HOLE else template
    return Tree(template.label, tuple([fill(child, arguments) for child in template.children]))


def match(rule: Rule, tree: Tree) -> list[Tree] | None:
    """Return the arguments with which the rule builds the tree, if there are any."""
    if rule.variadic:
        rest = list(tree.children)
        for fixed in rule.template.children[:-1]:
            if fixed not in rest:
                return None
            rest.remove(fixed)
        return rest if rest and tree.label == rule.template.label else None
    arguments, stack = [], [(rule.template, tree)]
    while stack:
        template, subtree = stack.pop()
        if template == HOLE:
            arguments.append(subtree)
        elif template.label != subtree.label or len(template.children) != len(subtree.children):
            return None
        else:
            stack.extend(zip(template.children[::-1], subtree.children[::-1], strict=True))
    return arguments


def _show(template: Tree, slots: Iterator[str]) -> str:
    if not template.children:
        return next(slots) if template == HOLE else template.label
    return f"{template.label}({', '.join([_show(child, slots) for child in template.children])})"
