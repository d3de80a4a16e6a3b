"""Running the compiled chart on a sentence."""

import numpy as np

from semparse.ccg.chart import cky
from semparse.ccg.chart.goal import Goal
from semparse.ccg.chart.hypergraph import Hypergraph
from semparse.ccg.chart.layout import Grammar, Job, Request
from semparse.ccg.chart.limits import Limits
from semparse.ccg.chart.storage import Storage
from semparse.ccg.features.priors import Tally
from semparse.ccg.features.weights import Scorer
from semparse.ccg.grammar.reduction import Workspace
from semparse.ccg.grammar.rules import combinators, enabled_rules
from semparse.ccg.grammar.terms import flatten
from semparse.ccg.kernels.hashing import Index
from semparse.ccg.lexicon.entries import Lexicon
from semparse.ccg.lexicon.words import Reading
from semparse.ccg.settings import CcgSettings

_FULL_BEAM_UP_TO = 25
"""Past this many words the beam narrows, so that the work grows about linearly."""
_NARROWEST_BEAM = 8


class Searcher:
    def __init__(self, settings: CcgSettings, limits: Limits, lexicon: Lexicon) -> None:
        self.settings, self.limits, self.lexicon = settings, limits, lexicon
        terms = [flatten(term) for term in combinators(limits.conjunction, limits.conjoined)]
        self._combinator_nodes = np.concatenate(terms)
        self._combinators = np.cumsum([0, *map(len, terms)])
        self.tally = Tally()
        self._attested = Index()
        self._attested.extend(limits.attested)
        self._spare: list[Storage] = []
        """Each thread takes one while it searches."""

    def workspace(self) -> Workspace:
        return Workspace.allocate(self.limits.term_size)

    def grammar(self) -> Grammar:
        lexicon, limits = self.lexicon, self.limits
        return Grammar(
            lexicon.symbols.table.rows,
            lexicon.template_nodes.rows,
            lexicon.template_table.rows,
            self.tally.view(self.settings.induction),
            self._attested.slots,
            self._combinators,
            enabled_rules(self.settings),
            limits.conjoined,
            limits.roots,
        )

    def request(self, reading: Reading, may_skip: bool, goal: Goal | None = None) -> Request:
        """With a goal, ask for its meaning alone, and drop nothing for scoring low."""
        matches, copies, beam = self.lexicon.matches(reading.tokens), reading.copies, self.settings.beam
        if len(reading.tokens) > _FULL_BEAM_UP_TO:
            beam = max(min(beam, _NARROWEST_BEAM), beam * _FULL_BEAM_UP_TO // len(reading.tokens))
        margin, gold, allowance = float(self.settings.margin), 0, np.zeros(0, np.int16)
        if goal:
            margin, gold, allowance = np.inf, goal.digest, goal.allowance
            wanted, lexemes = frozenset(goal.constants), self.lexicon.lexemes
            matches = [
                match for match in matches if gold and wanted.issuperset(lexemes[match.lexeme].constants)
            ]
            copies = tuple([each for each in copies if gold and each.constant in wanted])
        offered = self.lexicon.arrays([*matches, *copies])
        return Request(reading.words, reading.hashes, *offered, beam, margin, may_skip, gold, allowance)

    def search(self, request: Request, scorer: Scorer) -> Hypergraph:
        storage = self._spare.pop() if self._spare else Storage()
        chart = storage.chart(request, self.limits.term_size, self._combinator_nodes)
        cky.search(Job(self.grammar(), scorer, request, chart, self.workspace()))
        graph = Hypergraph.of(chart)
        self._spare.append(storage)
        return graph
