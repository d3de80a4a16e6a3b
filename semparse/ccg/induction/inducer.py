"""Growing the lexicon from names and examples."""

from collections import Counter
from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from semparse.ccg.chart.derivation import Scored
from semparse.ccg.chart.goal import Goal
from semparse.ccg.chart.search import Searcher
from semparse.ccg.features.priors import entry_votes, phrase_votes, prior_weights, skip_votes, unvisited_votes
from semparse.ccg.features.weights import Scorer
from semparse.ccg.grammar.terms import Category
from semparse.ccg.induction.associations import Associations, swallowed_names
from semparse.ccg.induction.evidence import gather_evidence
from semparse.ccg.induction.proposals import Memo, Proposal, Proposer
from semparse.ccg.induction.template_splits import template_base
from semparse.ccg.kernels.hashing import Index
from semparse.ccg.lexicon.entries import Entry, Lexeme, Phrase
from semparse.ccg.lexicon.factoring import MAX_KEPT, Factoring, filled
from semparse.ccg.lexicon.words import Reading
from semparse.errors import DataError


class Inducer:
    def __init__(self, searcher: Searcher) -> None:
        self.searcher, self.lexicon, self.settings = searcher, searcher.lexicon, searcher.settings
        self.associations = Associations({})
        self.visits: Counter[str] = Counter()
        weights, rows = prior_weights(self.settings.induction.weights), Index()
        rows.extend(list(weights))
        self._scorer = Scorer(rows.slots, np.array([0.0, *weights.values()], np.float32))
        self._memo = Memo(searcher)

    def add_names(self, names: Sequence[tuple[Phrase, Category]]) -> None:
        """Add all the names, or none."""
        factored = [(words, *Factoring(self.lexicon.symbols)(category)) for words, category in names]
        for words, template, _ in factored:
            if len(template.rows) > (limit := self.searcher.limits.term_size):
                raise DataError(f"the constant of the name {' '.join(words)!r} has more than {limit} parts")
        for words, template, constants in factored:
            entry = self.lexicon.entry(
                Lexeme(words, constants), 0.0, template, template_base(template, self.settings.induction)
            )
            self.lexicon.offer([entry])
            self.lexicon.names[entry.lexeme] = None

    def entry_for(self, words: Phrase, category: Category, lexeme_base: float) -> Entry:
        """Factor a new entry, which is not offered yet.

        If its words are a name for some of its constants, FUBL leaves the others in the template.
        """
        lexicon, settings = self.lexicon, self.settings.induction
        whole = Factoring(lexicon.symbols)(category)
        (template, constants), cost = whole, 0.0
        if lexicon.is_factored and self.settings.partial_factoring:
            for named, lexeme in lexicon.lexemes_of(words).items():
                kept = list((Counter(whole.constants) - Counter(named)).elements())
                if lexeme in lexicon.names and 0 < len(kept) <= MAX_KEPT:
                    partly = Factoring(lexicon.symbols, kept=kept)(category)
                    if partly.constants == named:
                        (template, constants), cost = partly, settings.partial_template_cost
        return lexicon.entry(
            Lexeme(words, constants), lexeme_base, template, template_base(template, settings) - cost
        )

    def presume(self, reading: Reading, goal: Goal) -> None:
        """Let an example vote as alignment would, until its first visit.

        Otherwise the first few parses are all that is counted, and every later one copies their mistakes.
        """
        skipped = self.associations.unaligned(reading.tokens, goal.constants, self.lexicon)
        votes = skip_votes(reading.words, skipped) + unvisited_votes(reading.hashes)
        self.searcher.tally.cast(_voter(reading, goal), votes)

    def visit(self, reading: Reading, goal: Goal) -> None:
        """Add the entries that improve an example's best correct parse, and count that parse.

        Only priors score the parse, and without the example's own votes. Learned weights would entrench
        whatever was induced first.
        """
        searcher, settings, tokens = self.searcher, self.settings.induction, reading.tokens
        voter = _voter(reading, goal)
        self.visits[voter] += 1
        if self.visits[voter] > settings.visits and searcher.tally.votes[voter]:
            return
        searcher.tally.cast(voter, [])
        constants = list(dict.fromkeys(goal.constants))
        strengths = self.associations.by_span(tokens, constants, self.lexicon)
        association = np.log(np.maximum(strengths, settings.weakest_association))
        swallowing = settings.swallowed_name_cost * swallowed_names(self.lexicon, tokens, goal.constants)
        for moves_left in range(settings.moves, -1, -1):
            request = searcher.request(reading, self.settings.skipping, goal)
            scored = Scored.of(searcher.search(request, self._scorer), self._scorer)
            if not moves_left:
                break
            evidence = gather_evidence(
                searcher, self._scorer, request, scored.graph.items, constants, association, swallowing
            )
            proposer = Proposer(searcher, request, scored, goal, evidence, self._memo)
            if not (new := self._first_new(proposer, tokens)):
                self.lexicon.offer(self._entries(proposer, tokens, dict.fromkeys(proposer.near_misses())))
                break
            self.lexicon.offer(new)
        self._vote(voter, reading, scored)

    def _vote(self, voter: str, reading: Reading, scored: Scored) -> None:
        for root in scored.graph.roots:
            votes = phrase_votes(reading.hashes) + skip_votes(reading.words, scored.skipped(root))
            for lexeme, template in scored.entries(root):
                votes += entry_votes(lexeme, self.lexicon.filling[lexeme], template)
            self.searcher.tally.cast(voter, votes)

    def _first_new(self, proposer: Proposer, tokens: Phrase) -> list[Entry]:
        for move in proposer.moves():
            if not all(map(self.lexicon.offers, entries := self._entries(proposer, tokens, move))):
                return entries
        return []

    def _entries(self, proposer: Proposer, tokens: Phrase, proposals: Iterable[Proposal]) -> list[Entry]:
        return [
            self.entry_for(
                tokens[proposal.start : proposal.stop],
                filled(*proposal.category, self.lexicon.symbols),
                proposer.lexeme_base(proposal),
            )
            for proposal in proposals
        ]


def _voter(reading: Reading, goal: Goal) -> str:
    return f"{goal.digest:x} {crc32(reading.hashes.tobytes()):x}"
