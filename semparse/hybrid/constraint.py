"""The gold constraint: the intersection of a grammar with one meaning."""

from collections.abc import Iterator

from semparse.data.spelling import occurrences
from semparse.hybrid.arguments import Arguments
from semparse.hybrid.candidates import NO_MENTION, Derivations, Node
from semparse.hybrid.grammar import Grammar, Symbol
from semparse.hybrid.lexicon import Lexicon, Reading
from semparse.hybrid.rules import match
from semparse.meaning.tree import Tree

Goal = tuple[str, tuple[Tree, ...], bool]
"""A type, the trees that a symbol of that type must supply, and whether that symbol is hidden."""

_FREE_ORDER = 3
"""Up to this many arguments are tried in every order. Longer lists follow where their names stand."""


class Constraint:
    def __init__(self, grammar: Grammar, arguments: Arguments, lexicon: Lexicon, reading: Reading) -> None:
        self.grammar, self.arguments, self.lexicon, self.reading = grammar, arguments, lexicon, reading
        self.canonical = lexicon.language.canonical
        self.mentions: dict[Tree, list[int]] = {}
        for number, mention in enumerate(reading.mentions):
            self.mentions.setdefault(self.canonical(mention.constant), []).append(number)
        self.nodes: list[Node] = []
        self.solved: dict[Goal, list[int]] = {}

    def derivations(self, meaning: Tree) -> Derivations:
        tree = self.arguments.mark(meaning)
        roots = [node for root in self.grammar.roots for node in self._solve((root, (tree,), False))]
        return Derivations(self.nodes, roots)

    def _solve(self, goal: Goal) -> list[int]:
        """Return the nodes that meet a goal."""
        if goal not in self.solved:
            found = []
            for node in list(self._nodes(*goal)):
                found.append(len(self.nodes))
                self.nodes.append(node)
            self.solved[goal] = found
        return self.solved[goal]

    def _nodes(self, wanted: str, trees: tuple[Tree, ...], hidden: bool) -> Iterator[Node]:
        builders = self.grammar.builders
        for index in builders.get((wanted, ""), []) + (
            [] if hidden else builders.get((wanted, trees[0].label), [])
        ):
            symbol = self.grammar.symbols[index]
            if symbol.hidden != hidden:
                continue
            if symbol.rule.anchor:
                if places := self._places(symbol, trees[0]):
                    yield Node(index, (), places)
            elif (arguments := list(trees) if hidden else match(symbol.rule, trees[0])) is not None:
                for shares in self._shares(symbol, arguments):
                    goals = zip(symbol.slots, shares, strict=True)
                    children = tuple(self._solve((slot, share, len(share) > 1)) for slot, share in goals)
                    if all(children):
                        yield Node(index, children)

    def _shares(self, symbol: Symbol, arguments: list[Tree]) -> Iterator[tuple[tuple[Tree, ...], ...]]:
        """Yield each way to divide the arguments between the symbol's slots."""
        if not symbol.rule.variadic:
            by_position = dict(zip(sorted(sum(symbol.fills, ())), arguments, strict=True))
            yield tuple(tuple(by_position[position] for position in fill) for fill in symbol.fills)
        elif len(symbol.slots) == 1:
            if len(arguments) == 1:
                yield (tuple(arguments),)
        elif len(arguments) > 1 and (len(arguments) == 2) == (symbol.slots[0] == symbol.slots[1]):
            any_order = self.arguments[symbol.rule.template.label].any_order
            for first in self._openers(arguments) if any_order else [0]:
                yield (arguments[first],), (*arguments[:first], *arguments[first + 1 :])

    def _openers(self, arguments: list[Tree]) -> list[int]:
        """Choose the arguments that may come first in the sentence."""
        distinct = [at for at, argument in enumerate(arguments) if argument not in arguments[:at]]
        if len(arguments) <= _FREE_ORDER:
            return distinct
        starts = {
            at: self.lexicon.starts(self.reading.sentence, self.reading.mentions, arguments[at])
            for at in distinct
        }
        deadline = min((max(found) for found in starts.values() if found), default=0)
        named = [at for at, found in starts.items() if found and min(found) <= deadline]
        return named[:_FREE_ORDER] + [at for at, found in starts.items() if not found][:_FREE_ORDER]

    def _places(self, symbol: Symbol, tree: Tree) -> list[tuple[int, int, int]]:
        group, value = symbol.rule.anchor, self.canonical(tree)
        if group in self.lexicon.copies:
            return [
                (start, end, NO_MENTION)
                for start, end in ([] if tree.children else occurrences(self.reading.sentence, tree.label))
                if self.canonical(self.lexicon.copy(self.reading.sentence, group, start, end)) == value
            ]
        found = ((number, self.reading.mentions[number]) for number in self.mentions.get(value, ()))
        return [
            (m.start, m.end, number) for number, m in found if (m.group, m.reading) == (group, symbol.reading)
        ]
