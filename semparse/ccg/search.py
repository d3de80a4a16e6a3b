"""Running the compiled chart on a sentence."""

from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semparse.ccg import cky
from semparse.ccg.chart import COUNTS, EDGE, ITEM, POPS_PER_ITEM, RANKED, SPAN, Chart, Grammar, Job, Request
from semparse.ccg.compiled import CANDIDATE, Array, Index
from semparse.ccg.factoring import MAX_KEPT
from semparse.ccg.features import Scorer
from semparse.ccg.hypergraph import Hypergraph
from semparse.ccg.lexicon import Copy, Lexicon, Phrase
from semparse.ccg.priors import Counts, Tally
from semparse.ccg.reduction import Workspace, digest
from semparse.ccg.rules import combinators, enabled_rules
from semparse.ccg.semantics import ALLOWANCES, FEATURES_PER_NODE, locate, spend
from semparse.ccg.settings import CcgSettings
from semparse.ccg.symbols import Symbols
from semparse.ccg.terms import NODE, Category, flatten

_FULL_BEAM_UP_TO = 25
"""Past this many words the beam narrows, so that the work grows about linearly."""
_NARROWEST_BEAM = 8


@dataclass
class Limits:
    """What the training meanings allow of a parse."""

    roots: int
    """A bit for each atom that may span a sentence."""
    term_size: int
    conjunction: int
    conjoined: int
    """The syntax of the phrases that type-shifting joins with `conjunction`, or zero."""
    attested: list[int]
    """The structure features that more than one training meaning has."""


class Reading(NamedTuple):
    """A sentence as the lexicon and the features see it."""

    tokens: Phrase
    words: Array
    spellings: Array
    """A hash of each token."""
    copies: tuple[Copy, ...] = ()


class Goal(NamedTuple):
    """A gold meaning, as the chart needs it."""

    category: Category
    constants: list[int]
    digest: int
    """Zero if the meaning is ill-typed or too large."""
    allowance: Array


class Searcher:
    def __init__(self, settings: CcgSettings, limits: Limits, lexicon: Lexicon) -> None:
        self.settings, self.limits, self.lexicon = settings, limits, lexicon
        terms = [flatten(term) for term in combinators(limits.conjunction, limits.conjoined)]
        self._combinator_nodes = np.concatenate(terms)
        self._combinators = np.cumsum([0, *map(len, terms)])
        self.tally = Tally()
        self._attested = Index()
        self._attested.extend(limits.attested)
        self._spare: list[dict[str, Array]] = []
        """Arrays kept between sentences, since fresh pages cost as much as a parse. Threads each take one."""

    def knowing(self, symbols: Symbols) -> "Searcher":
        """Return a searcher that shares everything with this one but its constants."""
        searcher = copy(self)
        searcher.lexicon = copy(self.lexicon)
        searcher.lexicon.symbols = symbols
        return searcher

    def workspace(self) -> Workspace:
        return Workspace.allocate(self.limits.term_size)

    def grammar(self) -> Grammar:
        lexicon, limits, priors = self.lexicon, self.limits, self.settings.induction
        counts = Counts(
            self.tally.index.slots,
            self.tally.counts.rows,
            float(priors.lexeme_smoothing),
            float(priors.template_smoothing),
            float(priors.extra_word_cost),
            float(priors.extra_constant_cost),
        )
        tables = (lexicon.symbols.table.rows, lexicon.template_nodes.rows, lexicon.template_table.rows)
        return Grammar(
            *tables,
            counts,
            self._attested.slots,
            self._combinators,
            enabled_rules(self.settings),
            limits.conjoined,
            limits.roots,
        )

    def goal(self, category: Category) -> Goal:
        nodes, symbols, work = flatten(category.term), self.lexicon.symbols, self.workspace()
        allowance, identity = np.zeros(2 * ALLOWANCES, np.int16), 0
        if len(nodes) <= work.limit and locate(nodes, 0, symbols.table.rows, work):
            spend(nodes, 0, work, allowance, 1)
            identity = digest(nodes, 0, category.syntax, symbols.table.rows, work.places)
        return Goal(category, symbols.content(category.term), identity, allowance)

    def request(self, reading: Reading, may_skip: bool, goal: Goal | None = None) -> Request:
        matches, beam = self.lexicon.matches(reading.tokens), self.settings.beam
        if len(reading.tokens) > _FULL_BEAM_UP_TO:
            beam = max(min(beam, _NARROWEST_BEAM), beam * _FULL_BEAM_UP_TO // len(reading.tokens))
        if goal is None:
            return Request(
                reading.words,
                reading.spellings,
                *self.lexicon.arrays([*matches, *reading.copies]),
                beam,
                float(self.settings.margin),
                may_skip,
                0,
                np.zeros(0, np.int16),
            )
        wanted, lexemes = frozenset(goal.constants), self.lexicon.lexemes
        matches = [
            match for match in matches if goal.digest and wanted.issuperset(lexemes[match.lexeme].constants)
        ]
        copies = [each for each in reading.copies if goal.digest and each.constant in wanted]
        return Request(
            reading.words,
            reading.spellings,
            *self.lexicon.arrays([*matches, *copies]),
            beam,
            np.inf,
            may_skip,
            goal.digest,
            goal.allowance,
        )

    def search(self, request: Request, scorer: Scorer) -> Hypergraph:
        arrays = self._spare.pop() if self._spare else {}
        chart = self._chart(request, arrays)
        cky.search(Job(self.grammar(), scorer, request, chart, self.workspace()))
        graph = Hypergraph.of(chart)
        self._spare.append(arrays)
        return graph

    def _chart(self, request: Request, arrays: dict[str, Array]) -> Chart:
        """Make room for the largest chart that this request could give. Untouched pages cost nothing."""

        def room(name: str, size: int, dtype: np.dtype[np.generic]) -> Array:
            if len(arrays.get(name, ())) < size:
                arrays[name] = np.empty(size, dtype)
            return arrays[name]

        length, beam, term_size = len(request.words) - 2, request.beam, self.limits.term_size
        spans, matches = length * (length + 1) // 2, len(request.matches)
        entries = min(len(request.templates), beam * matches)
        items = 1 + matches + entries + (spans + 1) * (beam + 1)
        edges = items + spans * beam * POPS_PER_ITEM
        features = (
            6 * edges
            + (len(request.constants) + MAX_KEPT * entries) * 3 * (length + 4)
            + (beam + 1) * (term_size * FEATURES_PER_NODE + length)
        )
        chart = Chart(
            np.zeros(1, COUNTS),
            room("items", items, ITEM),
            room("edges", edges, EDGE),
            room("nodes", len(self._combinator_nodes) + (items + 1) * term_size, NODE),
            room("features", features, np.dtype(np.int64)),
            room("ranked", items, RANKED),
            np.zeros((length + 1, length + 1), SPAN),
            room("entries", entries + 1, np.dtype(np.int64)),
            room("heap", 2 + len(request.templates) + (length + 1) * beam, CANDIDATE),
            np.zeros((1 << (2 * beam).bit_length(), 2), np.int64),
        )
        chart.items[0], chart.heap[0] = 0, 0
        chart.nodes[: len(self._combinator_nodes)] = self._combinator_nodes
        chart.counts["items"], chart.counts["nodes"] = 1, len(self._combinator_nodes)
        return chart
