"""Growing the lexicon from names and examples."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial

from semparse.ccg import features as kinds
from semparse.ccg.derivation import Scored
from semparse.ccg.factoring import Factored, Factoring, filled
from semparse.ccg.features import key
from semparse.ccg.lexicon import Entry, Lexeme, Phrase
from semparse.ccg.proposals import Proposer, template_splits, template_weight
from semparse.ccg.search import Goal, Reading, Searcher
from semparse.ccg.terms import Category
from semparse.ccg.words import Associations

_CACHED_SPLITS, _CACHED_CATEGORIES = 20_000, 100_000
_MOST_KEPT_CONSTANTS = 2


class Inducer:
    def __init__(self, searcher: Searcher) -> None:
        self.searcher, self.lexicon, self.features = searcher, searcher.lexicon, searcher.features
        self.settings = searcher.settings
        self.associations = Associations({})
        self.votes: dict[str, list[Entry]] = {}
        """With pruning, the entries that each example keeps in the lexicon."""
        self._splits_of = lru_cache(_CACHED_SPLITS)(partial(template_splits, searcher=searcher))
        self._factored: dict[int, Factored] = {}

    def add_names(self, names: Sequence[tuple[Phrase, Category]]) -> None:
        """A name's initial weight is in a feature that names share, so a long list adds few rows."""
        settings, initial = self.settings.induction, {}
        for words, category in names:
            template, constants = Factoring(self.lexicon.symbols)(category)
            entry = self.lexicon.entry(Lexeme(words, constants), template)
            self.lexicon.count([entry], 1)
            self.lexicon.names[entry.lexeme] = None
            initial[key(kinds.TEMPLATE, entry.template, 0, 0)] = template_weight(template, settings)
            initial[key(kinds.NAME, len(words), len(constants), 0)] = settings.association * len(
                constants
            ) + settings.name_word * len(words)
        self.features.add(initial)

    def entries_for(self, words: Phrase, category: Category, lexeme_weight: float) -> list[Entry]:
        """Factor a new entry and give its parts their initial weights. It is not offered until counted."""
        lexicon, settings = self.lexicon, self.settings.induction
        whole = Factoring(lexicon.symbols)(category)
        factorings, entries = [(whole, 0.0)], []
        if lexicon.is_factored and self.settings.partial_factoring:
            for constants, lexeme in lexicon.lexemes_of(words).items():
                kept = list((Counter(whole.constants) - Counter(constants)).elements())
                if constants and 0 < len(kept) <= _MOST_KEPT_CONSTANTS and lexeme in lexicon.names:
                    partly = Factoring(lexicon.symbols, kept=kept)(category)
                    if partly.constants == constants:
                        factorings = [(partly, settings.partial_template_cost)]
        for (template, constants), cost in factorings:
            entries.append(entry := lexicon.entry(Lexeme(words, constants), template))
            initial = {key(kinds.TEMPLATE, entry.template, 0, 0): template_weight(template, settings) - cost}
            if entry.lexeme not in lexicon.names:
                initial[key(kinds.LEXEME, entry.lexeme, 0, 0)] = lexeme_weight
            self.features.add(initial)
        return entries

    def visit(self, reading: Reading, goal: Goal) -> Scored:
        """Add the entries that improve an example's best correct parse. Return its correct parses."""
        association = self.associations.by_span(
            reading.tokens, list(dict.fromkeys(goal.constants)), self.lexicon
        )
        added: list[Entry] = []
        for moves_left in range(self.settings.induction.moves, -1, -1):
            scorer, request = (
                self.features.scorer(),
                self.searcher.request(reading, self.settings.skipping, goal),
            )
            scored = Scored.of(self.searcher.search(request, scorer), self.features, scorer)
            if not moves_left or not goal.digest:
                break
            proposer = Proposer(
                self.searcher, scorer, request, scored, goal, association, self._splits_of, self._factor
            )
            if not (new := self._first_new(proposer, reading.tokens)):
                break
            self.lexicon.count(new, 1)
            added += new
        if self.settings.pruning:
            voter = f"{goal.digest} {' '.join(reading.tokens)}"
            used = [entry for root in scored.graph.roots for entry in scored.entries(root)]
            if used:
                self.lexicon.count(used, 1)
                self.lexicon.count(self.votes.get(voter, []), -1)
                self.votes[voter] = used
            self.lexicon.count(added, -1)
        return scored

    def _first_new(self, proposer: Proposer, tokens: Phrase) -> list[Entry]:
        # The proposer reads the lexicon and the weights as they were, so stop at the first change.
        for move in proposer.moves():
            entries = [
                entry
                for proposal in move
                for entry in self.entries_for(
                    tokens[proposal.start : proposal.stop],
                    filled(*proposal.category, self.lexicon.symbols),
                    proposer.lexeme_weight(proposal),
                )
            ]
            if not all(map(self.lexicon.offers, entries)):
                return entries
        return []

    def _factor(self, scored: Scored, item: int) -> Factored:
        identity = int(scored.graph.items[item]["digest"])
        if identity not in self._factored:
            if len(self._factored) >= _CACHED_CATEGORIES:
                self._factored.clear()
            self._factored[identity] = Factoring(self.lexicon.symbols)(scored.category(item))
        return self._factored[identity]
