"""Growing the lexicon from names and examples."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from zlib import crc32

import numpy as np

from semparse.ccg import features as kinds
from semparse.ccg.compiled import Index
from semparse.ccg.derivation import Scored
from semparse.ccg.factoring import MAX_KEPT, Factored, Factoring, filled
from semparse.ccg.features import Scorer, key
from semparse.ccg.lexicon import Entry, Lexeme, Phrase
from semparse.ccg.priors import entry_votes, prior_weights, sentence_votes
from semparse.ccg.proposals import Proposal, Proposer, template_base, template_splits
from semparse.ccg.search import Goal, Reading, Searcher
from semparse.ccg.terms import Category
from semparse.ccg.words import Associations, swallowed_names
from semparse.errors import DataError

_CACHED_SPLITS, _CACHED_CATEGORIES = 20_000, 100_000


class Inducer:
    def __init__(self, searcher: Searcher) -> None:
        self.searcher, self.lexicon, self.settings = searcher, searcher.lexicon, searcher.settings
        self.associations = Associations({})
        self.visits: Counter[str] = Counter()
        weights, rows = prior_weights(self.settings.induction.weights), Index()
        rows.extend(list(weights))
        self._scorer = Scorer(rows.slots, np.array([0.0, *weights.values()], np.float32))
        self._splits_of = lru_cache(_CACHED_SPLITS)(partial(template_splits, searcher=searcher))
        self._factored: dict[int, Factored] = {}

    def add_names(self, names: Sequence[tuple[Phrase, Category]]) -> None:
        for words, category in names:
            template, constants = Factoring(self.lexicon.symbols)(category)
            if len(template.rows) > (limit := self.searcher.limits.term_size):
                raise DataError(f"the constant of the name {' '.join(words)!r} has more than {limit} parts")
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

    def visit(self, reading: Reading, goal: Goal) -> None:
        """Add the entries that improve an example's best correct parse, and count that parse.

        Only priors score the parse, and without the example's own votes. Learned weights would entrench
        whatever was induced first.
        """
        searcher, settings, tokens = self.searcher, self.settings.induction, reading.tokens
        voter = f"{goal.digest:x} {crc32(reading.spellings.tobytes()):x}"
        self.visits[voter] += 1
        if self.visits[voter] > settings.visits and searcher.tally.votes[voter]:
            return
        searcher.tally.cast(voter, [])
        strengths = self.associations.by_span(tokens, list(dict.fromkeys(goal.constants)), self.lexicon)
        association = np.log(np.maximum(strengths, settings.weakest_association))
        swallowing = settings.swallowed_name_cost * swallowed_names(self.lexicon, tokens, goal.constants)
        for moves_left in range(settings.moves, -1, -1):
            request = searcher.request(reading, self.settings.skipping, goal)
            scored = Scored.of(searcher.search(request, self._scorer), self._scorer)
            if not moves_left:
                break
            proposer = Proposer(
                searcher,
                self._scorer,
                request,
                scored,
                goal,
                association,
                swallowing,
                self._splits_of,
                self._factor,
            )
            if not (new := self._first_new(proposer, tokens)):
                self.lexicon.offer(self._entries(proposer, tokens, dict.fromkeys(proposer.near_misses())))
                break
            self.lexicon.offer(new)
        self._vote(voter, reading, scored)

    def _vote(self, voter: str, reading: Reading, scored: Scored) -> None:
        for root in scored.graph.roots:
            votes = sentence_votes(reading.words, reading.spellings)
            votes += [
                key(kinds.SKIP_WORD, int(reading.words[position + 1]), 0, 0)
                for position in scored.skipped(root)
            ]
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

    def _factor(self, scored: Scored, item: int) -> Factored:
        identity = int(scored.graph.items[item]["digest"])
        if identity not in self._factored:
            if len(self._factored) >= _CACHED_CATEGORIES:
                self._factored.clear()
            self._factored[identity] = Factoring(self.lexicon.symbols)(scored.category(item))
        return self._factored[identity]
