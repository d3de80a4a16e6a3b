"""One hybrid tree: its meaning, its features and its picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from semparse.hybrid.features.scorer import Features, Rows
from semparse.hybrid.features.templates import TOKEN_SITES
from semparse.hybrid.grammar.arguments import Arguments
from semparse.hybrid.grammar.lexicon import Lexicon, Reading
from semparse.hybrid.grammar.rules import fill
from semparse.hybrid.grammar.symbols import Symbol
from semparse.meaning.tree import Tree
from semparse.scoring.forest import Step

Node = tuple[int, int, int, int]
"""Symbol, start, end, pattern."""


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
            [list(filter(None, rows)) for rows in self.batch_rows[site][:length, self.sentence].tolist()]
            if site in self.batch_rows
            else [[]] * length
            for site in TOKEN_SITES
        ]

    def rows(self, site: str, *observation: int) -> list[int]:
        rows: list[int] = self.batch_rows[site][observation].tolist() if site in self.batch_rows else []
        return rows

    def mention(self, symbol: Symbol, start: int, end: int) -> int | None:
        """Return the number of the mention that an anchored symbol stands for. Copied text has none."""
        wanted = (start, end, symbol.rule.anchor, symbol.reading)
        for number, (first, last, group, _, reading) in enumerate(self.reading.mentions):
            if (first, last, group, reading) == wanted:
                return number
        return None

    def value(self, symbol: Symbol, start: int, end: int) -> Tree:
        if (mention := self.mention(symbol, start, end)) is not None:
            return self.reading.mentions[mention].constant
        return self.lexicon.copy(self.reading.sentence, symbol.rule.anchor, start, end)


class HybridTree:
    """Its nodes are in pre-order, so a pass from the last finds each node's children on top of a stack."""

    def __init__(self, source: Source, nodes: Sequence[Node], score: float) -> None:
        self.source, self.nodes, self.score = source, nodes, score
        self.symbols = source.features.grammar.symbols
        marked = self._build()
        self.well_formed = source.arguments.well_formed(marked)
        self.meaning = source.arguments.unmark(marked)

    def features(self) -> NDArray[np.int64]:
        source, sentence = self.source, self.source.sentence
        word, span, anywhere, first, last = source.token_rows
        everywhere = list(chain(*anywhere))
        rows = source.rows("root", 0)
        symbols = [self.nodes[0][0]] * len(rows)
        below: list[Node] = []
        for node in reversed(self.nodes):
            symbol, start, end, pattern = node
            children = [below.pop() for _ in self.symbols[symbol].slots]
            below.append(node)
            own = set(range(start, end))
            for _, child_start, child_end, _ in children:
                own.difference_update(range(child_start, child_end))
            rows += chain(
                everywhere, first[start], last[end - 1], *span[start:end], *[word[token] for token in own]
            )
            rows += source.rows("pattern", pattern)
            for position, (child, child_start, child_end, _) in enumerate(children):
                rows += source.rows("child", position, child)
                if child_start - 1 in own:
                    rows += source.rows("before", child_start, sentence, child)
                if child_end in own:
                    rows += source.rows("after", child_end - 1, sentence, child)
            if not children and (mention := source.mention(self.symbols[symbol], start, end)) is not None:
                rows += source.rows("mention", source.mentions_before + mention)
            symbols += [symbol] * (len(rows) - len(symbols))
        return source.features.indices(np.array(rows, np.int64), np.array(symbols, np.int64))

    def steps(self) -> Step:
        below: list[list[Step]] = []
        for index, start, end, _ in reversed(self.nodes):
            symbol = self.symbols[index]
            steps = sorted((step for _ in symbol.slots for step in below.pop()), key=lambda step: step.start)
            if symbol.rule.anchor:
                steps = [
                    Step(
                        self.source.lexicon.language.write(self.source.value(symbol, start, end)), start, end
                    )
                ]
            elif not symbol.hidden:
                steps = [Step(symbol.rule.predicate(), start, end, tuple(steps))]
            below.append(steps)
        return below[0][0]

    def _build(self) -> Tree:
        below: list[list[Tree]] = []  # a node's meaning, or for a hidden symbol the arguments that it gathers
        for index, start, end, _ in reversed(self.nodes):
            symbol, trees = self.symbols[index], []
            rule = symbol.rule
            for _ in symbol.slots:
                trees += below.pop()
            if len(trees) > 2 and not rule.variadic:
                trees = [tree for _, tree in sorted(zip(sum(symbol.fills, ()), trees, strict=True))]
            if rule.anchor:
                trees = [self.source.value(symbol, start, end)]
            elif rule.variadic and not symbol.hidden:
                label, children = rule.template
                trees = [Tree(label, self.source.arguments[label].arrange(trees, children[:-1]))]
            elif not symbol.hidden:
                trees = [fill(rule.template, iter(trees)) if trees else rule.template]
            below.append(trees)
        return below[0][0]
