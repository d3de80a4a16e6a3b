"""UBL and FUBL: probabilistic CCGs whose lexicons are learned (Kwiatkowski et al. 2010, 2011)."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from semparse.ccg import features as kinds
from semparse.ccg.codec import Codec, Style, UnknownConstantError
from semparse.ccg.copying import Copied, Kind, copy_values, fit_kinds
from semparse.ccg.derivation import Scored
from semparse.ccg.features import Features, key
from semparse.ccg.forest import CcgForest
from semparse.ccg.hypergraph import Hypergraph, inside_outside
from semparse.ccg.induction import Inducer
from semparse.ccg.lexicon import Lexicon, Phrase
from semparse.ccg.priors import prior_weights
from semparse.ccg.rules import RULE_NAMES
from semparse.ccg.search import Goal, Limits, Reading, Searcher
from semparse.ccg.seeds import add_coordination, leaf_types, limits_of, spelled_names
from semparse.ccg.settings import CcgSettings
from semparse.ccg.symbols import Symbols
from semparse.ccg.terms import unflatten
from semparse.ccg.types import POSITIONS, Types
from semparse.ccg.words import Associations, Words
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
        self.copyable: list[Kind] = []
        families = codec.symbols.family_names
        writers: dict[str, Callable[[int], str]] = {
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
        self.features = Features(settings.rates, writers, keys)
        self.head = self.features.head
        self.searcher = Searcher(settings, limits, self.lexicon)
        self.inducer = Inducer(self.searcher)
        self._expanded: dict[Phrase, Hypergraph] = {}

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
            model.copyable = fit_kinds(data.pairs, codec, model.lexicon)
        if settings.coordination:
            add_coordination(model.inducer)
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
        model.copyable = [
            Kind(place, is_number, Spelling(*spelling), stand_in, cues)
            for place, is_number, spelling, stand_in, cues in state["copyable"]
        ]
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
            "copyable": self.copyable,
            "associations": self.inducer.associations.strengths,
            "visits": self.inducer.visits,
            "tally": self.searcher.tally.votes,
            "keys": self.features.rows.keys,
        }

    def add_names(self, names: Sequence[Name]) -> None:
        name_types = leaf_types(names)
        self.inducer.add_names([(name.tokens, self.codec.learn(name.constant, name_types)) for name in names])

    def expand(self, batch: Sequence[Pair]) -> None:
        """Induce entries, then add the features of the likely parses, right and wrong.

        The charts are kept for the training forest that follows.
        """
        examples = [
            (pair.sentence.tokens, self._read(pair.sentence), goal)
            for pair in batch
            if (goal := self._goal(pair.meaning, self.codec)) and goal.digest
        ]
        for _, reading, goal in examples:
            self.inducer.visit(reading, goal)
        self._expanded = {tokens: self._contest(reading, goal) for tokens, reading, goal in examples}

    def _contest(self, reading: Reading, goal: Goal) -> Hypergraph:
        """Return a training chart. Without the correct parses in it the loss would have no floor."""
        searcher, scorer, may_skip = self.searcher, self.features.scorer(), self.settings.skipping
        correct = searcher.search(
            searcher.request(reading, may_skip, goal)._replace(is_handicapped=True), scorer
        )
        graph = searcher.search(searcher.request(reading, may_skip), scorer).including(correct)
        for chart in (Scored.of(correct, scorer), Scored.of(graph, scorer)):
            is_likely = inside_outside(chart.graph, chart.edge_scores)[1] >= _LEAST_PROBABILITY
            self.features.add_seen(chart.graph.features[np.repeat(is_likely, np.diff(chart.offsets))])
        return graph

    def forest(self, sentences: Sequence[Sentence], *, training: bool = False) -> CcgForest:
        expanded, self._expanded = self._expanded if training else {}, {}

        @cache
        def read(index: int) -> Copied:
            reading = self._read(sentences[index])
            if training or not self.copyable:
                return Copied(reading, self.codec, {})
            return copy_values(sentences[index], reading, self.copyable, self.codec, self.lexicon, self.words)

        @cache
        def parse(index: int) -> tuple[Hypergraph, bool]:
            """Return a sentence's chart, and whether it may skip words."""
            may_skip = self.settings.skipping
            graph = expanded.get(sentences[index].tokens) or self._search(read(index), may_skip)
            if len(graph.roots) or may_skip or training:
                return graph, may_skip
            return self._search(read(index), True), True

        def constrain(index: int, meaning: Tree) -> Hypergraph:
            (graph, may_skip), goal = parse(index), self._goal(meaning, read(index).codec)
            roots = graph.roots[graph.items["digest"][graph.roots] == (goal.digest if goal else 0)]
            # A meaning that is in the chart keeps its derivations there, so its probability is at most 1.
            return graph.under(roots) if len(roots) or not goal else self._search(read(index), may_skip, goal)

        return CcgForest(
            self.features,
            lambda index: self.codec if training else read(index).codec,
            lambda: [parse(index)[0] for index in range(len(sentences))],
            lambda meanings: [constrain(index, meaning) for index, meaning in enumerate(meanings)],
        )

    def obstacle(self, pair: Pair) -> str | None:
        if (goal := self._goal(pair.meaning, self.codec)) is None:
            return "its meaning has a constant that is not in the grammar"
        if not goal.digest:
            return "its meaning is ill-typed"
        if not len(self._search(Copied(self._read(pair.sentence), self.codec, {}), True, goal).roots):
            return "no parse within the beam gives its meaning"
        return None

    def _read(self, sentence: Sentence) -> Reading:
        return Reading(*self.words.read(sentence.tokens, self.lexicon))

    def _goal(self, meaning: Tree, codec: Codec) -> Goal | None:
        try:
            return self._searcher_for(codec).goal(codec.category(meaning))
        except UnknownConstantError:
            return None

    def _searcher_for(self, codec: Codec) -> Searcher:
        return self.searcher if codec is self.codec else self.searcher.knowing(codec.symbols)

    def _search(self, copied: Copied, may_skip: bool, goal: Goal | None = None) -> Hypergraph:
        searcher = self._searcher_for(copied.codec)
        graph = searcher.search(searcher.request(copied.reading, may_skip, goal), self.features.scorer())
        if not copied.places:
            return graph
        terms = [unflatten(graph.nodes, start) for start in graph.items["term"][graph.roots]]
        is_allowed = np.array([copied.allows(copied.codec.meaning(term)) for term in terms], bool)
        return graph.under(graph.roots[is_allowed])
