"""One hybrid tree: its meaning, its features and its picture."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.hybrid.arguments import Arguments
from semparse.hybrid.features import Features, Rows
from semparse.hybrid.lexicon import Lexicon, Reading
from semparse.hybrid.rules import fill
from semparse.hybrid.templates import TOKEN_SITES
from semparse.meaning.tree import Tree
from semparse.scoring.forest import Step


class Node(NamedTuple):
    symbol: int
    start: int
    end: int
    pattern: int
    children: list["Node"]


@dataclass
class Source:
    """The sentence that a derivation is of, within its batch."""

    features: Features
    arguments: Arguments
    lexicon: Lexicon
    batch_rows: Rows
    reading: Reading
    sentence: int
    mentions_before: int

    @cached_property
    def token_rows(self) -> list[list[list[int]]]:
        """For each of TOKEN_SITES, each token's rows."""
        length = len(self.reading.words)
        return [
            self.batch_rows[site][:length, self.sentence].tolist()
            if site in self.batch_rows
            else [[]] * length
            for site in TOKEN_SITES
        ]

    def rows(self, site: str, *observation: int) -> list[int]:
        return list(self.batch_rows[site][observation].tolist()) if site in self.batch_rows else []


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
        word, span, anywhere, first, last = source.token_rows
        everywhere = list(chain(*anywhere))
        rows = source.rows("root", 0)
        symbols, stack = [self.root.symbol] * len(rows), [self.root]
        while stack:
            symbol, start, end, pattern, children = node = stack.pop()
            stack += children
            own = set(range(start, end))
            for child in children:
                own.difference_update(range(child.start, child.end))
            rows += chain(
                everywhere, first[start], last[end - 1], *span[start:end], *[word[token] for token in own]
            )
            rows += source.rows("pattern", pattern)
            for position, child in enumerate(children):
                rows += source.rows("child", position, child.symbol)
                if child.start - 1 in own:
                    rows += source.rows("before", child.start, sentence, child.symbol)
                if child.end in own:
                    rows += source.rows("after", child.end - 1, sentence, child.symbol)
            if (mention := self._mention(node)) is not None:
                rows += source.rows("mention", source.mentions_before + mention)
            symbols += [symbol] * (len(rows) - len(symbols))
        return source.features.indices(np.array(rows, np.int64), np.array(symbols, np.int64))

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
