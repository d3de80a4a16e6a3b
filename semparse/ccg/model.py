"""UBL and FUBL: probabilistic CCGs whose lexicons are learned (Kwiatkowski et al. 2010, 2011)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from semparse.ccg.chart.derivation import Scored
from semparse.ccg.chart.goal import Goal
from semparse.ccg.chart.hypergraph import Hypergraph
from semparse.ccg.chart.limits import Limits, limits_of
from semparse.ccg.chart.partition import inside_outside
from semparse.ccg.chart.search import Searcher
from semparse.ccg.features import kinds
from semparse.ccg.features.kinds import key
from semparse.ccg.features.priors import prior_weights
from semparse.ccg.features.weights import Features
from semparse.ccg.forest import CcgForest, SentenceForest
from semparse.ccg.grammar.codec import Codec
from semparse.ccg.grammar.rules import RULE_NAMES
from semparse.ccg.grammar.style import Style
from semparse.ccg.grammar.symbols import Symbols
from semparse.ccg.grammar.types import POSITIONS, Types
from semparse.ccg.induction.associations import Associations
from semparse.ccg.induction.inducer import Inducer
from semparse.ccg.induction.seeds import add_coordination, leaf_types, spelled_names
from semparse.ccg.lexicon.copying import Copied, Copier
from semparse.ccg.lexicon.entries import Lexicon, Phrase
from semparse.ccg.lexicon.value_kinds import ValueKind, fit_kinds
from semparse.ccg.lexicon.words import Reading, Words
from semparse.ccg.settings import CcgSettings
from semparse.data.spelling import Spelling
from semparse.data.tokens import Sentence, Tokenizer
from semparse.data.training_set import Name, Pair, TrainingSet
from semparse.meaning.language import Language
from semparse.meaning.tree import Tree

_LEAST_PROBABILITY = 0.05
"""An edge at least this probable in a training chart gets a weight for each of its features."""


class CcgModel:
    token_bytes = 1 << 18

    def __init__(self, settings: CcgSettings, codec: Codec, limits: Limits, keys: Sequence[int] = ()) -> None:
        settings.check()
        self.settings, self.codec = settings, codec
        self.lexicon = Lexicon(codec.symbols, is_factored=settings.name == "fubl")
        self.words = Words([])
        self.copier = Copier([], codec, self.lexicon)
        self.features = Features(settings.rates, self._field_writers(), keys)
        self.head = self.features.head
        self.searcher = Searcher(settings, limits, self.lexicon)
        self.inducer = Inducer(self.searcher)
        self._expanded: dict[Phrase, SentenceForest] = {}
        """The training charts of the last `expand`, for the forest that follows it."""

    @classmethod
    def fit(cls, settings: CcgSettings, data: TrainingSet) -> "CcgModel":
        """Start a lexicon with the names, and align words with constants."""
        meanings = [pair.meaning for pair in data.pairs]
        types = Types.fit(data.domain.types, data.domain.signatures, meanings)
        codec = Codec(data.language, Style.fit(meanings, data.language), Symbols(types))
        names = [*data.names, *spelled_names(data)]
        name_types = leaf_types(names)
        golds = [codec.learn(codec.unwrapped(meaning), name_types) for meaning in meanings]
        model = cls(settings, codec, limits_of(golds, codec.symbols, settings))
        model.add_names(names)
        examples = [
            (pair.sentence.tokens, codec.symbols.content(gold.term))
            for pair, gold in zip(data.pairs, golds, strict=True)
        ]
        model.words = Words.fit(examples, model.lexicon)
        model.inducer.associations = Associations.fit(examples, model.lexicon, settings.alignment)
        model.features.add(prior_weights(settings.prior) | {key(kinds.HANDICAP, 0, 0, 0): -settings.handicap})
        if settings.copying:
            model.copier = Copier(fit_kinds(data.pairs, codec, model.lexicon), codec, model.lexicon)
        if settings.coordination:
            add_coordination(model.inducer)
        for _, reading, goal in model._examples(data.pairs):
            model.inducer.presume(reading, goal)
        return model

    @classmethod
    def restore(cls, state: dict[str, Any], language: Language, tokenizer: Tokenizer) -> "CcgModel":
        symbols = Symbols(Types(**state["types"]))
        symbols.load(state["symbols"])
        model = cls(
            CcgSettings.from_dict(state["settings"]),
            Codec(language, Style(**state["style"]), symbols),
            Limits(**state["limits"]),
            state["keys"],
        )
        model.lexicon.load(state["lexicon"])
        for voter, votes in state["tally"].items():
            model.searcher.tally.cast(voter, votes)
        model.inducer.visits.update(state["visits"])
        model.words = Words(state["words"])
        copyable = [
            ValueKind(place, is_number, Spelling(*spelling), stand_in, cues)
            for place, is_number, spelling, stand_in, cues in state["copyable"]
        ]
        model.copier = Copier(copyable, model.codec, model.lexicon)
        model.inducer.associations = Associations(state["associations"])
        return model

    def state(self) -> dict[str, Any]:
        return {
            "settings": asdict(self.settings),
            "style": asdict(self.codec.style),
            "types": asdict(self.codec.symbols.types),
            "symbols": self.codec.symbols.state(),
            "limits": asdict(self.searcher.limits),
            "lexicon": self.lexicon.state(),
            "words": self.words.words,
            "copyable": self.copier.kinds,
            "associations": self.inducer.associations.strengths,
            "visits": self.inducer.visits,
            "tally": self.searcher.tally.votes,
            "keys": self.features.rows.keys,
        }

    def add_names(self, names: Sequence[Name]) -> None:
        name_types = leaf_types(names)
        self.inducer.add_names([(name.tokens, self.codec.learn(name.constant, name_types)) for name in names])

    def expand(self, batch: Sequence[Pair]) -> None:
        """Induce entries, then add the features of the likely parses, right and wrong."""
        examples = list(self._examples(batch))
        for _, reading, goal in examples:
            self.inducer.visit(reading, goal)
        self._expanded = {
            tokens: self._training_forest(reading, self._training_chart(reading, goal))
            for tokens, reading, goal in examples
        }

    def forest(self, sentences: Sequence[Sentence], *, training: bool = False) -> CcgForest:
        expanded, self._expanded = self._expanded, {}
        if training:
            forests = [
                expanded.get(each.tokens) or self._training_forest(self._read(each)) for each in sentences
            ]
        else:  # the confidences of k parses ask for one sentence k times
            forests = list(map(cache(self._parsing_forest), sentences))
        return CcgForest(self.features, forests)

    def obstacle(self, pair: Pair) -> str | None:
        if (goal := self._goal(pair.meaning)) is None:
            return "its meaning has a constant that is not in the grammar"
        if not goal.digest:
            return "its meaning is ill-typed"
        if not len(self._training_forest(self._read(pair.sentence)).search(True, goal).roots):
            return "no parse within the beam gives its meaning"
        return None

    def _examples(self, pairs: Sequence[Pair]) -> Iterator[tuple[Phrase, Reading, Goal]]:
        """Leave out the pairs whose meanings the grammar cannot build."""
        for sentence, meaning in pairs:
            if (goal := self._goal(meaning)) and goal.digest:
                yield sentence.tokens, self._read(sentence), goal

    def _read(self, sentence: Sentence) -> Reading:
        return self.words.read(sentence.tokens, self.lexicon)

    def _goal(self, meaning: Tree) -> Goal | None:
        return Goal.of(meaning, self.codec, self.searcher.workspace())

    def _parsing_forest(self, sentence: Sentence) -> SentenceForest:
        copied = self.copier.offer(sentence, self._read(sentence), self.words)
        return SentenceForest(self.searcher, self.features, copied, may_retry=True)

    def _training_forest(self, reading: Reading, graph: Hypergraph | None = None) -> SentenceForest:
        uncopied = Copied(reading, self.codec, {})
        return SentenceForest(self.searcher, self.features, uncopied, may_retry=False, graph=graph)

    def _training_chart(self, reading: Reading, goal: Goal) -> Hypergraph:
        """Without the correct parses in the chart, the loss would have no floor."""
        searcher, scorer, may_skip = self.searcher, self.features.scorer(), self.settings.skipping
        correct = searcher.search(
            searcher.request(reading, may_skip, goal)._replace(is_handicapped=True), scorer
        )
        graph = searcher.search(searcher.request(reading, may_skip), scorer).including(correct)
        for chart in (Scored.of(correct, scorer), Scored.of(graph, scorer)):
            is_likely = inside_outside(chart.graph, chart.edge_scores)[1] >= _LEAST_PROBABILITY
            self.features.add_seen(chart.graph.features[np.repeat(is_likely, np.diff(chart.offsets))])
        return graph

    def _field_writers(self) -> dict[str, Callable[[int], str]]:
        """Say how each field of a feature's key is printed in its name."""
        families = self.codec.symbols.family_names
        return {
            "word": lambda number: self.words.words[number],
            "family": lambda number: families[number] or "λ",
            "role": lambda role: f"{families[role // POSITIONS]}#{role % POSITIONS + 1}" if role else "top",
            "rule": RULE_NAMES.__getitem__,
            "number": str,
            "tenths": lambda tenths: f"{-tenths / 10:.1f}",
            "kind": lambda number: kinds.KINDS[number].name,
            "lexeme": self.lexicon.write_lexeme,
            "filling": self.lexicon.write_filling,
            "template": cache(self.lexicon.write_template),
        }
