"""The inside pass over hybrid trees: all 21 patterns of Zhou et al. 2013, Table 1, in any semiring.

A node over a span is credited with every word in it, and each child's `hole` takes back the words under
that child. Words beside a child then cost nothing, so "a child with words before it" is a running sum over
width, and only two-child patterns need a split point.

Symbols are ordered unary, binary, leaf. Slots are ordered unary, binary first, binary second. Starts and
batch are the innermost axes, since reductions are fastest over a leading axis.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from semparse.hybrid.semiring import ZERO, Semiring

PATTERNS = [
    "w",
    *(f"{left}X{right}" for left in ("", "w") for right in ("", "w")),
    *(
        f"{left}{first}{middle}{second}{right}"
        for first, second in ("XY", "YX")
        for left in ("", "w")
        for middle in ("", "w")
        for right in ("", "w")
    ),
]
FIRST_UNARY, FIRST_BINARY, FIRST_SWAPPED = 1, 5, 13


class Block(NamedTuple):
    """A run of slots, and the only symbols that any of them accepts."""

    slots: slice
    children: Tensor


class Potentials(NamedTuple):
    """The local scores of a batch. An axis marked `batch?` has size 1 if all sentences share it."""

    unary: int
    binary: int
    rounds: int
    """The most wordless nodes that may stand directly on top of each other."""
    lengths: Tensor  # [batch]
    starts: Tensor  # [symbols, tokens, batch]; with `ends`, a node's score if it had no children
    ends: Tensor  # [symbols, tokens, batch], by the node's last token
    words: Tensor  # [slots, tokens + 1, batch]: prefix sums of the word scores of the slot's parent
    leaves: Tensor  # [width - 1, leaves, tokens, batch]: where each leaf may stand
    patterns: Tensor  # [21, symbols, batch?]
    roots: Tensor  # [symbols, batch?]
    edges: Tensor  # [choices, slots, batch?]
    choices: Tensor | None
    """[choices, slots, batch]: the symbol that each edge leads to. None if choice c is symbol c."""
    contexts: tuple[Tensor, Tensor] | None
    """[choices, slots, tokens, batch]: added when the parent has a word just before or after the child."""


class Chart(NamedTuple):
    """Tables are lists by width, of [symbols or slots, starts, batch]."""

    total: Tensor  # [batch]
    inside: list[list[Tensor]]
    """For each bound on the wordless chain at the top of a node."""
    holes: list[list[Tensor]]
    """A slot's best child. With contexts, four tables: a parent's word on its left, times on its right."""


class _Padded(NamedTuple):
    """A slot's child within a span whose other words go to the parent: [slots, starts, batch].

    Lists are indexed by whether the parent has a word to the left of the span, and hold one entry if that
    makes no difference.
    """

    bare: list[Tensor]  # X
    trailed: list[Tensor]  # X w
    led: Tensor  # w X
    surrounded: Tensor  # w X w


def fill(potentials: Potentials, semiring: Semiring, blocks: Sequence[Block]) -> Chart:
    """Sum over all hybrid trees, span by span. No step waits for the device."""
    unary, binary, plus = potentials.unary, potentials.binary, semiring.plus
    fill_slots = _SlotFiller(potentials, semiring, blocks)
    join = _Joiner(potentials, semiring)
    wordless, *worded = potentials.patterns[FIRST_UNARY:FIRST_BINARY, :unary, None].unbind()
    tokens = potentials.starts.shape[1]
    inside: list[list[Tensor]] = [[] for _ in range(potentials.rounds + 1)]
    holes: list[list[Tensor]] = [[] for _ in fill_slots.contexts]
    nothing = torch.full_like(potentials.words[:, 1:], ZERO)
    sides = 2 if potentials.contexts else 1
    padded = _Padded([], [nothing] * sides, nothing, nothing)

    for width, leaves in enumerate(potentials.leaves.unbind(), 1):
        count = tokens - width + 1
        if width > 1:
            before_word = [table[-1] for table in holes[sides - 1 :: sides]]
            padded = _Padded(
                [],
                [plus(*pair)[:, :-1] for pair in zip(before_word, padded.trailed, strict=True)],
                plus(padded.bare[-1], padded.led)[:, 1:],
                plus(padded.trailed[-1], padded.surrounded)[:, 1:],
            )
        with_words = plus(
            plus(padded.trailed[0][:unary] + worded[0], padded.led[:unary] + worded[1]),
            padded.surrounded[:unary] + worded[2],
        )
        frame = potentials.starts[:, :count] + potentials.ends[:, width - 1 :]
        taken_back = potentials.words[:, :count] - potentials.words[:, width:]
        pairs = join.total() if binary and width > 1 else nothing[:binary, :count]
        scores = torch.cat([with_words, pairs, leaves[:, :count]]) + frame
        inside[0].append(scores)

        with_words, others = scores.split([unary, len(scores) - unary])
        without_words = (frame[:unary] + wordless) + taken_back[:unary]
        for table in inside[1:]:
            scores = torch.cat([plus(with_words, fill_slots.unary(scores) + without_words), others])
            table.append(scores)

        for table, context in zip(holes, fill_slots.contexts, strict=True):
            table.append(fill_slots.all(scores, width, *context) + taken_back)
        padded = padded._replace(bare=[table[-1] for table in holes[::sides]])
        if binary and width < tokens:
            join.add(padded)

    whole = torch.stack([scores[:, 0] for scores in inside[-1]])
    tops = whole.gather(0, (potentials.lengths - 1).expand(1, *whole.shape[1:])).squeeze(0)
    return Chart(semiring.sum(tops + potentials.roots), inside, holes)


class _SlotFiller:
    """Sums over the children of each slot, one block of slots at a time."""

    def __init__(self, potentials: Potentials, semiring: Semiring, blocks: Sequence[Block]) -> None:
        self.potentials, self.semiring = potentials, semiring
        sides = (False, True) if potentials.contexts else (False,)
        self.contexts = [(left, right) for left in sides for right in sides]
        self.blocks = blocks
        self.plain = [self._plain(block) for block in blocks]
        self.plain_unary = self.plain[: sum(block.slots.start < potentials.unary for block in blocks)]

    def unary(self, scores: Tensor) -> Tensor:
        return _cat([apply(scores) for apply in self.plain_unary], scores)[: self.potentials.unary]

    def all(self, scores: Tensor, width: int, left: bool, right: bool) -> Tensor:
        if not (self.potentials.contexts and (left or right)):
            return _cat([apply(scores) for apply in self.plain], scores)
        before, after = self.potentials.contexts
        filled = []
        for block in self.blocks:
            edges = self._of(block, self.potentials.edges[:, :, None])
            if left:
                edges = edges + self._of(block, before[:, :, : scores.shape[1]])
            if right:
                edges = edges + self._of(block, after[:, :, width - 1 :])
            filled.append(self.semiring.sum(self._children(block, scores) + edges))
        return _cat(filled, scores)

    def _plain(self, block: Block) -> Callable[[Tensor], Tensor]:
        edges = self._of(block, self.potentials.edges[:, :, None])
        if edges.shape[-1] > 1 or self.potentials.choices is not None:
            return lambda scores: self.semiring.sum(self._children(block, scores) + edges)
        linear = self.semiring.linear(edges)
        if len(block.children) == len(self.potentials.edges):
            return linear
        return lambda scores: linear(scores.index_select(0, block.children))

    def _children(self, block: Block, scores: Tensor) -> Tensor:
        if self.potentials.choices is None:
            whole = len(block.children) == len(scores)
            return (scores if whole else scores.index_select(0, block.children)).unsqueeze(1)
        choices = self.potentials.choices[:, block.slots, None].expand(-1, -1, scores.shape[1], -1)
        return scores.unsqueeze(1).expand(-1, choices.shape[1], -1, -1).gather(0, choices)

    @staticmethod
    def _of(block: Block, table: Tensor) -> Tensor:
        return table[:, block.slots].index_select(0, block.children)


class _Joiner:
    """Joins the two children of binary symbols: `[w] X [w]` up to the split point, then `Y [w]`."""

    def __init__(self, potentials: Potentials, semiring: Semiring) -> None:
        self.semiring, self.unary, self.binary = semiring, potentials.unary, potentials.binary
        patterns = potentials.patterns[FIRST_BINARY:, self.unary : self.unary + self.binary, None]
        # [left, middle, right, order x symbols, 1, batch?]
        self.patterns = patterns.unflatten(0, (2, 2, 2, 2)).movedim(0, 3).flatten(3, 4)
        self.firsts: Tensor | None = None  # [split, left, middle, 1, slots, starts, batch]
        self.seconds: Tensor | None = None  # [split, 1, middle?, right, slots, starts, batch]

    def add(self, padded: _Padded) -> None:
        """Take in one more width, and move on to the next."""
        flush = [table for pair in zip(padded.bare, padded.trailed, strict=True) for table in pair]
        tables = torch.stack([table[self.unary :] for table in (*flush[:2], padded.led, padded.surrounded)])
        first = tables.unflatten(0, (1, 2, 2, 1))
        if len(flush) > 2:
            tables = torch.stack([table[self.unary :] for table in flush])
        second = tables[: len(flush)].roll(self.binary, 1).unflatten(0, (1, 1, -1, 2))
        self.firsts = (first if self.firsts is None else torch.cat([self.firsts, first]))[..., :-1, :]
        self.seconds = (second if self.seconds is None else torch.cat([second, self.seconds]))[..., 1:, :]

    def total(self) -> Tensor:
        assert self.firsts is not None and self.seconds is not None
        by_pattern = self.semiring.sum(self.firsts + self.seconds) + self.patterns
        return self.semiring.sum(by_pattern.reshape(16, self.binary, *by_pattern.shape[-2:]))


def _cat(tables: list[Tensor], like: Tensor) -> Tensor:
    return tables[0] if len(tables) == 1 else torch.cat(tables or [like[:0]])
