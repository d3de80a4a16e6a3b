"""The hybrid-tree model: a grammar, a lexicon and a head."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
import torch

from semparse.data.tokens import Sentence, Tokenizer
from semparse.data.training_set import Name, Pair, TrainingSet
from semparse.hybrid.chart.candidates import Derivations, whole_grammar
from semparse.hybrid.chart.constraint import Constraint
from semparse.hybrid.chart.potentials import BatchScores
from semparse.hybrid.chart.structure import StructureScores
from semparse.hybrid.derivation import Source
from semparse.hybrid.features.scorer import Features
from semparse.hybrid.features.start import start_weights
from semparse.hybrid.forest import HybridForest
from semparse.hybrid.grammar.arguments import Arguments
from semparse.hybrid.grammar.lexicon import Lexicon, Reading
from semparse.hybrid.grammar.rules import Rule
from semparse.hybrid.grammar.symbols import Grammar
from semparse.hybrid.induction import induce
from semparse.hybrid.induction.new_names import place_names
from semparse.hybrid.selection.pruning import PrunedForest, select, suited
from semparse.hybrid.selection.relevance import learn_relevance
from semparse.hybrid.settings import HybridSettings
from semparse.meaning.language import Language
from semparse.meaning.tree import Tree
from semparse.scoring.forest import Forest
from semparse.scoring.head import Head

_CROWDED_SAMPLE = 64
_MOST_ROUNDS = 8
_MAY_LOSE = 0.005


class HybridModel:
    def __init__(
        self,
        settings: HybridSettings,
        rules: Sequence[Rule],
        roots: Sequence[str],
        arguments: Arguments,
        lexicon: Lexicon,
    ) -> None:
        self.settings, self.arguments, self.lexicon = settings, arguments, lexicon
        self._compile(rules, roots, None)

    @classmethod
    def fit(cls, settings: HybridSettings, data: TrainingSet) -> "HybridModel":
        """Build the grammar and the starting weights."""
        induced = induce(data, settings.unseen_rules)
        selection = suited(settings.selection, Grammar(induced.rules, induced.roots, {}))
        model = cls(replace(settings, selection=selection), *induced)
        lexicon, symbols = model.lexicon, model.grammar.symbols
        readings = [lexicon.read(pair.sentence) for pair in data.pairs]
        golds = [
            model._derivations(reading, pair.meaning)
            for reading, pair in zip(readings, data.pairs, strict=True)
        ]
        used = [[symbols[node.symbol] for node in gold.nodes] for gold in golds]
        forgetful = [lexicon.read(sentence, [0.0] * len(sentence.tokens)) for sentence, _ in data.pairs]
        model.features.learn_rows(list(zip(readings + forgetful, used + used, strict=True)), lexicon.doubtful)
        if model.head.encoder:
            model.head.encoder.standardise([pair.sentence for pair in data.pairs])
        model.settings.wordless_rounds = model._wordless_rounds(data.pairs)
        start_weights(
            model.features, lexicon, readings, [model.arguments.mark(pair.meaning) for pair in data.pairs]
        )
        if selection.enabled:
            learn_relevance(model.features, readings, golds)
        return model

    def forest(self, sentences: Sequence[Sentence], *, training: bool = False) -> Forest:
        whole = self._whole_forest(sentences, training)
        if not self._prunes(training):
            return whole
        keep = select(whole, 0.0 if training else self.settings.selection.vote)
        return PrunedForest(whole, keep, None if training else self._whole_forest)

    def _prunes(self, training: bool) -> bool:
        selection = self.settings.selection
        return bool(selection.enabled) and (selection.in_training or not training)

    def _whole_forest(self, sentences: Sequence[Sentence], training: bool = False) -> HybridForest:
        draw = partial(torch.rand, generator=self.head.random)
        readings = [
            self.lexicon.read(sentence, draw(len(sentence.tokens)).tolist() if training else ())
            for sentence in sentences
        ]
        rows = self.features.sentence_rows(readings, self.lexicon.doubtful)
        if training and self.settings.dropout:
            rows = {
                site: table * (draw(table.shape).numpy() >= self.settings.dropout)
                for site, table in rows.items()
            }
        structure = self._structure_scores(training)
        states = self.head.encoder(sentences, training) if self.head.encoder else None
        scores = BatchScores(self.features, structure, readings, rows, states)
        all_rows = rows | self.features.structure_rows
        before = accumulate((len(reading.mentions) for reading in readings), initial=0)
        sources = [
            Source(self.features, self.arguments, self.lexicon, all_rows, reading, sentence, next(before))
            for sentence, reading in enumerate(readings)
        ]
        return HybridForest(sources, scores, whole_grammar(self.grammar, readings, self._pinned), training)

    @property
    def token_bytes(self) -> int:
        """Measured, with room to spare: the head's output, the chart's tables, and any mixture features."""
        symbols = len(self.grammar.symbols)
        width = max(self.head.width, symbols)
        chart = 64 * symbols * (10 + self.settings.wordless_rounds)
        return 160 * width + chart + (64 * symbols * width if self.features.has_contexts else 0)

    def expand(self, batch: Sequence[Pair]) -> None:
        """The grammar is complete from the start."""

    def add_names(self, names: Sequence[Name]) -> None:
        readings = dict(self.lexicon.names.readings)
        place_names(names, self.lexicon, list(dict.fromkeys(group for group, _ in self.grammar.anchored)))
        if self.lexicon.names.readings != readings:
            self._compile(self.grammar.rules, self.grammar.roots, self.head)

    def obstacle(self, pair: Pair) -> str | None:
        with torch.no_grad():
            (found,) = self.forest([pair.sentence]).constrained([pair.meaning]).best(1)
        canonical = self.lexicon.language.canonical
        if found:
            in_order = canonical(found[0].meaning) == canonical(pair.meaning)
            return None if in_order else "its arguments are in another order than in most examples"
        if not self._derivations(self.lexicon.read(pair.sentence), pair.meaning).roots:
            return "no rule builds its meaning"
        return (
            "the sentence has too few words for the meaning, or has them in an order that no tree covers "
            f"(model.wordless_rounds is {self.settings.wordless_rounds})"
        )

    def state(self) -> dict[str, Any]:
        return {
            "settings": asdict(self.settings),
            "rules": self.grammar.rules,
            "roots": self.grammar.roots,
            "arguments": {label: asdict(listing) for label, listing in self.arguments.items()},
            "lexicon": self.lexicon.state(),
        }

    @classmethod
    def restore(cls, state: dict[str, Any], language: Language, tokenizer: Tokenizer) -> "HybridModel":
        return cls(
            HybridSettings.from_json(state["settings"]),
            [Rule.from_json(fields) for fields in state["rules"]],
            state["roots"],
            Arguments.from_json(state["arguments"]),
            Lexicon.restore(state["lexicon"], language),
        )

    def _compile(self, rules: Sequence[Rule], roots: Sequence[str], head: Head | None) -> None:
        self.grammar = Grammar(rules, roots, self.lexicon.names.readings)
        self.features = Features(self.settings, self.grammar, head)
        self.head = self.features.head
        anchors = [symbol.rule.anchor for symbol in self.grammar.symbols]
        self._pinned = np.array([bool(anchor) and anchor not in self.lexicon.copies for anchor in anchors])
        self._structure: tuple[object, StructureScores] | None = None

    def _structure_scores(self, training: bool) -> StructureScores:
        """Score the grammar itself, or reuse the scores while the weights stand still."""
        if training or torch.is_grad_enabled():
            return StructureScores(self.features, sparing=training and self._prunes(training))
        weight = self.head.bag.weight
        stamp = (weight.data_ptr(), weight._version, torch.is_inference_mode_enabled())
        if self._structure is None or self._structure[0] != stamp:
            self._structure = (stamp, StructureScores(self.features, sparing=False))
        return self._structure[1]

    def _wordless_rounds(self, pairs: Sequence[Pair]) -> int:
        """Each round costs time, so take the fewest that derive nearly all that can be derived."""
        crowded = sorted(pairs, key=lambda pair: len(pair.sentence.tokens) / len(list(pair.meaning.nodes())))
        sentences, meanings = zip(*crowded[:_CROWDED_SAMPLE], strict=True)

        def derivable(rounds: int) -> int:
            self.settings.wordless_rounds = rounds
            with torch.no_grad():
                return int(
                    self._whole_forest(sentences).constrained(meanings).log_partition().isfinite().sum()
                )

        least = self.settings.wordless_rounds
        most = max(least, _MOST_ROUNDS)
        enough = derivable(most) - min(_CROWDED_SAMPLE // 4, int(_MAY_LOSE * len(pairs)))
        return next(rounds for rounds in range(least, most + 1) if derivable(rounds) >= enough)

    def _derivations(self, reading: Reading, meaning: Tree) -> Derivations:
        return Constraint(self.grammar, self.arguments, self.lexicon, reading).derivations(meaning)
