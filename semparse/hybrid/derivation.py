"""One hybrid tree: its meaning, its features and its picture."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.hybrid.arguments import Arguments
from semparse.hybrid.features import Features, Rows
from semparse.hybrid.lexicon import Lexicon, Reading
from semparse.hybrid.rules import fill
from semparse.meaning.tree import Tree
from semparse.scoring.forest import Step


class Node(NamedTuple):
    symbol: int
    start: int
    end: int
    pattern: int
    children: list["Node"]


class Source(NamedTuple):
    """The sentence that a derivation is of, within its batch."""

    features: Features
    arguments: Arguments
    lexicon: Lexicon
    rows: Rows
    reading: Reading
    sentence: int
    mentions_before: int


class HybridTree:
    def __init__(self, source: Source, nodes: Iterator[tuple[int, int, int, int]], score: float) -> None:
        self.source, self.score = source, score
        self.symbols = source.features.grammar.symbols
        self.root = self._read(nodes)
        (marked,) = self._build(self.root)
        self.well_formed = source.arguments.well_formed(marked)
        self.meaning = source.arguments.unmark(marked)

    def features(self) -> NDArray[np.int64]:
        source, sentence = self.source, self.source.sentence
        events: dict[str, list[tuple[int, ...]]] = {site: [] for site in source.rows}

        def fire(site: str, *observations: tuple[int, ...]) -> None:
            if site in events:
                events[site] += [(*observation, node.symbol) for observation in observations]

        stack = [self.root]
        while stack:
            node = stack.pop()
            stack += node.children
            if node is self.root:
                fire("root", (0,))
            own = set(range(node.start, node.end)).difference(
                *(range(*child[1:3]) for child in node.children)
            )
            fire("word", *((token, sentence) for token in own))
            fire("span", *((token, sentence) for token in range(node.start, node.end)))
            fire("sentence", *((token, sentence) for token in range(len(source.reading.words))))
            fire("start", (node.start, sentence))
            fire("end", (node.end - 1, sentence))
            fire("pattern", (node.pattern,))
            for position, child in enumerate(node.children):
                fire("child", (position, child.symbol))
                if child.start - 1 in own:
                    fire("before", (child.start, sentence, child.symbol))
                if child.end in own:
                    fire("after", (child.end - 1, sentence, child.symbol))
            if (mention := self._mention(node)) is not None:
                fire("mention", (source.mentions_before + mention,))

        rows, symbols = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for site, fired in events.items():
            if fired:
                *observation, symbol = np.array(fired).T
                rows.append(source.rows[site][tuple(observation)].ravel())
                symbols.append(symbol.repeat(source.rows[site].shape[-1]))
        return source.features.indices(np.concatenate(rows), np.concatenate(symbols))

    def steps(self) -> Step:
        (step,) = self._steps(self.root)
        return step

    def _read(self, nodes: Iterator[tuple[int, int, int, int]]) -> Node:
        symbol, start, end, pattern = next(nodes)
        return Node(symbol, start, end, pattern, [self._read(nodes) for _ in self.symbols[symbol].slots])

    def _build(self, node: Node) -> list[Tree]:
        """Return the node's meaning, or for a hidden symbol the arguments that it gathers."""
        symbol = self.symbols[node.symbol]
        rule = symbol.rule
        if rule.anchor:
            mention = self._mention(node)
            if mention is not None:
                return [self.source.reading.mentions[mention].constant]
            return [self.source.lexicon.copy(self.source.reading.sentence, rule.anchor, node.start, node.end)]
        arguments = [argument for child in node.children for argument in self._build(child)]
        if len(arguments) > 2 and not rule.variadic:
            arguments = [
                argument for _, argument in sorted(zip(sum(symbol.fills, ()), arguments, strict=True))
            ]
        if symbol.hidden:
            return arguments
        if rule.variadic:
            label, children = rule.template
            return [Tree(label, self.source.arguments[label].arrange(arguments, children[:-1]))]
        return [fill(rule.template, iter(arguments))]

    def _mention(self, node: Node) -> int | None:
        symbol = self.symbols[node.symbol]
        if symbol.rule.anchor:
            wanted = (node.start, node.end, symbol.rule.anchor, symbol.reading)
            for number, (start, end, group, _, reading) in enumerate(self.source.reading.mentions):
                if (start, end, group, reading) == wanted:
                    return number
        return None

    def _steps(self, node: Node) -> tuple[Step, ...]:
        symbol = self.symbols[node.symbol]
        below = tuple(
            step
            for child in sorted(node.children, key=lambda child: child.start)
            for step in self._steps(child)
        )
        if symbol.hidden:
            return below
        if symbol.rule.anchor:
            return (Step(self.source.lexicon.language.write(self._build(node)[0]), node.start, node.end),)
        return (Step(symbol.rule.predicate(), node.start, node.end, below),)
