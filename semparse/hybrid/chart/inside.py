"""The inside pass over hybrid trees: every pattern, in any semiring.

A node over a span is credited with every word in it, and each child's `hole` takes back the words under
that child. Words beside a child then cost nothing, so "a child with words before it" is a running sum over
width, and only two-child patterns need a split point.

Symbols are ordered unary, binary, leaf. Slots are ordered unary, binary first, binary second. Starts and
batch are the innermost axes, since reductions are fastest over a leading axis.
"""

from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor

from semparse.hybrid.chart.semiring import ZERO, Semiring, Table
from semparse.hybrid.grammar.patterns import FIRST_BINARY, FIRST_UNARY


class Potentials(NamedTuple):
    """The local scores of a batch. An axis marked `batch?` has size 1 if all sentences share it."""

    unary: int
    binary: int
    rounds: int
    """The most wordless nodes that may stand directly on top of each other."""
    starts: Table  # [symbols, tokens, batch]; with `ends`, a node's score if it had no children
    ends: Table  # [symbols, tokens, batch], by the node's last token
    words: Table  # [slots, tokens + 1, batch]: prefix sums of the word scores of the slot's parent
    leaves: Table  # [width - 1, leaves, tokens, batch]: where each leaf may stand
    finals: Table  # [width - 1, 1, batch]: 0 at the sentence's length, else ZERO
    patterns: Table  # [21, symbols, batch?]
    roots: Table  # [symbols, batch?]
    edges: Table  # [choices, slots, batch?]
    choices: Table | None
    """[choices, slots, batch]: the symbol that each edge leads to. None if choice c is symbol c."""
    before: Table | None
    after: Table | None
    """[choices, slots, tokens, batch]: added when the parent has a word just before or after the child."""

    def converted(self, convert: Callable[[Tensor], Table]) -> "Potentials":
        return Potentials._make([convert(field) if isinstance(field, Tensor) else field for field in self])


class Chart(NamedTuple):
    """Tables are lists by width, of [symbols or slots, starts, batch]."""

    total: Table  # [batch]
    inside: list[list[Table]]
    """For each bound on the wordless chain at the top of a node."""
    holes: list[list[Table]]
    """A slot's best child. With contexts, four tables: a parent's word on its left, times on its right."""


class _Padded(NamedTuple):
    """A slot's child within a span whose other words go to the parent: [slots, starts, batch].

    Lists are indexed by whether the parent has a word to the left of the span, and hold one entry if that
    makes no difference.
    """

    bare: list[Table]  # X
    trailed: list[Table]  # X w
    led: Table  # w X
    surrounded: Table  # w X w


def fill(potentials: Potentials, semiring: Semiring) -> Chart:
    """Sum over all hybrid trees, span by span. No step waits for the device."""
    unary, binary, plus, concatenate = (
        potentials.unary,
        potentials.binary,
        semiring.plus,
        semiring.concatenate,
    )
    edges, choices = potentials.edges[:, :, None], potentials.choices
    fill_slots = semiring.slot_sums(edges, choices)
    fill_unary = semiring.slot_sums(edges[:, :unary], None if choices is None else choices[:, :unary])
    join = _Joiner(potentials, semiring)
    wordless, *worded = potentials.patterns[FIRST_UNARY:FIRST_BINARY, :unary, None]
    tokens = potentials.starts.shape[1]
    sides = 1 if potentials.before is None else 2
    inside: list[list[Table]] = [[] for _ in range(potentials.rounds + 1)]
    holes: list[list[Table]] = [[] for _ in range(sides * sides)]
    nothing = potentials.words[:, 1:] + ZERO
    padded = _Padded([], [nothing] * sides, nothing, nothing)

    for width, leaves in enumerate(potentials.leaves, 1):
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
        scores = concatenate([with_words, pairs, leaves[:, :count]]) + frame
        inside[0].append(scores)

        with_words, others = scores[:unary], scores[unary:]
        without_words = (frame[:unary] + wordless) + taken_back[:unary]
        for table in inside[1:]:
            scores = concatenate([plus(with_words, fill_unary(scores) + without_words), others])
            table.append(scores)

        holes[0].append(fill_slots(scores) + taken_back)
        for table, touching in zip(holes[1:], _edges_in_context(potentials, width), strict=True):
            table.append(semiring.slot_sums(touching, choices)(scores) + taken_back)
        padded = _Padded([table[-1] for table in holes[::sides]], *padded[1:])
        if binary and width < tokens:
            join.add(padded)

    from_first = concatenate([scores[None, :, 0] for scores in inside[-1]])
    return Chart(semiring.sum(semiring.sum(from_first + potentials.finals) + potentials.roots), inside, holes)


def _edges_in_context(potentials: Potentials, width: int) -> list[Table]:
    """Return the edges for a child with its parent's word on the right, on the left, and on both sides."""
    if potentials.before is None or potentials.after is None:
        return []
    edges, after = potentials.edges[:, :, None], potentials.after[:, :, width - 1 :]
    left = edges + potentials.before[:, :, : after.shape[2]]
    return [edges + after, left, left + after]


class _Joiner:
    """Joins the two children of binary symbols: `[w] X [w]` up to the split point, then `Y [w]`."""

    def __init__(self, potentials: Potentials, semiring: Semiring) -> None:
        self.semiring, self.unary, self.binary = semiring, potentials.unary, potentials.binary
        patterns = potentials.patterns[FIRST_BINARY:, self.unary : self.unary + self.binary]
        # [left, middle, right, order, symbols, 1, batch?]
        self.patterns = patterns.reshape(2, 8, *patterns.shape[1:]).swapaxes(0, 1)
        self.patterns = self.patterns.reshape(2, 2, 2, 2, self.binary, 1, patterns.shape[2])
        self.firsts: Table | None = None  # [split, left, middle, 1, order, symbols, starts, batch]
        self.seconds: Table | None = None  # [split, 1, middle?, right, order, symbols, starts, batch]

    def add(self, padded: _Padded) -> None:
        """Take in one more width, and move on to the next."""
        concatenate, unary, middle = self.semiring.concatenate, self.unary, self.unary + self.binary
        flush = [table for pair in zip(padded.bare, padded.trailed, strict=True) for table in pair]
        shape = (2, self.binary, *padded.led.shape[1:])
        first = concatenate([table[unary:] for table in (*flush[:2], padded.led, padded.surrounded)])
        second = concatenate([slots for table in flush for slots in (table[middle:], table[unary:middle])])
        first, second = first.reshape(1, 2, 2, 1, *shape), second.reshape(1, 1, -1, 2, *shape)
        self.firsts = (first if self.firsts is None else concatenate([self.firsts, first]))[..., :-1, :]
        self.seconds = (second if self.seconds is None else concatenate([second, self.seconds]))[..., 1:, :]

    def total(self) -> Table:
        assert self.firsts is not None and self.seconds is not None
        by_pattern = self.semiring.sum(self.firsts + self.seconds) + self.patterns
        return self.semiring.sum(by_pattern.reshape(16, *by_pattern.shape[-3:]))
