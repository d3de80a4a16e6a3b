"""The gold constraint: the intersection of a grammar with one meaning."""

from collections.abc import Iterator

from semparse.data.spelling import occurrences
from semparse.hybrid.chart.candidates import NO_MENTION, Derivations, Node
from semparse.hybrid.grammar.arguments import Arguments
from semparse.hybrid.grammar.lexicon import Lexicon, Reading
from semparse.hybrid.grammar.rules import match
from semparse.hybrid.grammar.symbols import Grammar, Symbol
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
        if wanted in self.grammar.values and not hidden:
            yield from self._values(wanted, trees[0])
        for index in self.grammar.builders.get((wanted, "" if hidden else trees[0].label), ()):
            symbol = self.grammar.symbols[index]
            if (arguments := list(trees) if hidden else match(symbol.rule, trees[0])) is not None:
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

    def _values(self, wanted: str, tree: Tree) -> list[Node]:
        """Return the anchored symbols that can take the tree from the sentence, each with its places."""
        symbols, value, sentence = self.grammar.values[wanted], self.canonical(tree), self.reading.sentence
        places: dict[int, list[tuple[int, int, int]]] = {}
        for number in self.mentions.get(value, ()):
            start, end, group, _, reading = self.reading.mentions[number]
            if (symbol := symbols.get((group, reading))) is not None:
                places.setdefault(symbol, []).append((start, end, number))
        for group in () if tree.children else self.lexicon.copies:
            if (symbol := symbols.get((group, 0))) is not None:
                places[symbol] = [
                    (start, end, NO_MENTION)
                    for start, end in occurrences(sentence, tree.label)
                    if self.canonical(self.lexicon.copy(sentence, group, start, end)) == value
                ]
        return [Node(symbol, (), found) for symbol, found in sorted(places.items()) if found]
