"""What the training meanings allow of a parse."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semparse.ccg.features.semantic import FEATURES_PER_NODE, structure_features
from semparse.ccg.grammar.checking import locate
from semparse.ccg.grammar.reduction import Workspace
from semparse.ccg.grammar.symbols import Symbols
from semparse.ccg.grammar.syntax import ENTITY, PROPERTY
from semparse.ccg.grammar.terms import Category, flatten
from semparse.ccg.settings import CcgSettings


@dataclass
class Limits:
    roots: int
    """A bit for each atom that may span a sentence."""
    term_size: int
    conjunction: int
    conjoined: int
    """The syntax of the phrases that type-shifting joins with `conjunction`, or zero."""
    attested: list[int]
    """The structure features that more than one training meaning has."""


_LEAST_TERM_SIZE = 64


def limits_of(golds: Sequence[Category], symbols: Symbols, settings: CcgSettings) -> Limits:
    heads = [list(gold.term.heads()) for gold in golds]
    glue = Counter(
        head
        for each in heads
        for head in each
        if head > 0 and symbols.is_glue[head] and symbols.is_associative[head]
    )
    conjunction = conjoined = 0
    if glue and settings.type_shifting:
        conjunction = glue.most_common(1)[0][0]
        conjoined = PROPERTY if symbols.is_truth[conjunction] else ENTITY
    roots = sum(1 << syntax for syntax in {gold.syntax for gold in golds})
    term_size = max(_LEAST_TERM_SIZE, 2 * max(map(len, heads)))
    return Limits(roots, term_size, conjunction, conjoined, _attested(golds, symbols, term_size))


def _attested(golds: Sequence[Category], symbols: Symbols, term_size: int) -> list[int]:
    """A feature seen once does not count, so that training can learn how often a new one is right."""
    work, features = Workspace.allocate(term_size), np.empty(term_size * FEATURES_PER_NODE, np.int64)
    counts: Counter[int] = Counter()
    for gold in golds:
        if locate(nodes := flatten(gold.term), 0, symbols.table.rows, work):
            end = structure_features(nodes, 0, symbols.table.rows, work, features, 0)
            counts.update(np.unique(features[:end]).tolist())
    return [feature for feature, count in counts.items() if count > 1]
