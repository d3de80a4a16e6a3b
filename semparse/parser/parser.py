"""A trained parser."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch

from semparse.data.tokens import Sentence, Tokenizer
from semparse.domains import BUILTIN, Executor
from semparse.errors import ModelError, SentenceError, SettingsError
from semparse.evaluate.metrics import summarise
from semparse.meaning.language import Language
from semparse.meaning.tree import Tree
from semparse.parser.confidence import Calibration, log_odds
from semparse.parser.device import batches, one_thread, resolve_device
from semparse.parser.ensemble import Reranker
from semparse.parser.evaluation import evaluate
from semparse.parser.explaining.explanation import Explanation
from semparse.parser.inputs import Entities, Examples, ExecutorSource, as_entities, as_examples, as_executor
from semparse.parser.parse import Parse
from semparse.parser.prepare import read_names
from semparse.parser.saving import storage
from semparse.parser.saving.snapshot import restore_model, snapshot_model
from semparse.parser.topic import Topic
from semparse.scoring.forest import Derivation, Model

MAX_K = 1000
OWN_EXECUTOR = "own"
"""All that a saved model records of a user's executor, so that loading one never imports code."""


@dataclass(repr=False)
class Parser:
    model_name: str
    model: Model
    language: Language
    tokenizer: Tokenizer
    functions: set[str]
    """The functions in the training meanings."""
    topic: Topic = field(default_factory=Topic)
    calibration: Calibration = field(default_factory=Calibration)
    executor_name: str | None = None
    executor: Executor | None = None
    reranker: Reranker | None = None

    def parse(self, sentence: str, min_confidence: float = 0.0) -> Parse | None:
        """Return the best parse, or None if there is none with that much confidence."""
        return _confident(self.nbest(sentence, 1), min_confidence)

    def parse_many(self, sentences: Iterable[str], min_confidence: float = 0.0) -> list[Parse | None]:
        """Parse in batches. A sentence that `parse` would refuse gives None, and the rest go on."""
        return [
            None if isinstance(found, SentenceError) else _confident(found, min_confidence)
            for found in self.nbest_many(sentences, 1)
        ]

    def nbest(self, sentence: str, k: int = 5) -> list[Parse]:
        """Return up to k parses with different meanings, the best first."""
        (found,) = self.nbest_many([sentence], k)
        if isinstance(found, SentenceError):
            raise found
        return found

    def nbest_many(self, sentences: Iterable[str], k: int = 5) -> list[list[Parse] | SentenceError]:
        """Return each sentence's parses, or the reason that it was refused."""
        if isinstance(sentences, str):
            raise TypeError("expected a list of sentences, not one string")
        if not 1 <= k <= MAX_K:
            raise SettingsError(f"k is {k}, but must be from 1 to {MAX_K}")
        results: list[list[Parse] | SentenceError] = []
        accepted: list[tuple[int, Sentence]] = []
        for text in sentences:
            try:
                accepted.append((len(results), self.tokenizer.sentence(text)))
                results.append([])
            except SentenceError as error:
                results.append(error)
        with one_thread(), torch.inference_mode():
            for batch in batches([sentence for _, sentence in accepted], self.model):
                places, together = zip(*(accepted[index] for index in batch), strict=True)
                forest = self.model.forest(together)
                best = self.reranker.best(forest, together, k) if self.reranker else forest.best(k)
                parses = self._parses(together, best)
                for place, found in zip(places, parses, strict=True):
                    results[place] = found
        return results

    def explain(self, sentence: str) -> Explanation | None:
        """Return the best parse, its runner-up and the features that decided; None if there is no parse."""
        parses = self.nbest(sentence, 2)
        return Explanation.of(parses, self.model.head) if parses else None

    def answer(self, sentence: str, min_confidence: float = 0.0) -> object:
        """Parse a sentence and execute its meaning. Return None if there is no parse."""
        executor = self.require_executor()
        parse = self.parse(sentence, min_confidence)
        return executor(parse.tree) if parse else None

    def evaluate(self, examples: Examples) -> dict[str, Any]:
        """Return exact match on test examples, and answer accuracy if there is an executor."""
        return summarise(evaluate(self, as_examples(examples)).verdicts)

    def require_executor(self) -> Executor:
        if self.executor is None:
            cause = "was trained with an executor of your own" if self.executor_name else "has no executor"
            raise ModelError(f"this model {cause}: pass one, as in semparse.load(folder, executor=functions)")
        return self.executor

    def add_entities(self, entities: Entities) -> None:
        """Teach the parser more names, without retraining."""
        names = read_names(as_entities(entities), self.language, self.tokenizer, self.functions)
        self.model.add_names(names)
        if self.reranker:
            self.reranker.add_names(names)
        self.topic.words.update(token for name in names for token in name.tokens)

    def save(self, folder: str | os.PathLike[str]) -> None:
        model, tensors = snapshot_model(self.model_name, self.model, self.language, self.tokenizer)
        reranker, votes = self.reranker.snapshot(self.tokenizer) if self.reranker else (None, {})
        content = {
            **model,
            "reranker": reranker,
            "functions": sorted(self.functions),
            "topic": vars(self.topic) | {"words": sorted(self.topic.words)},
            "calibration": asdict(self.calibration),
            "executor": self.executor_name,
        }
        storage.write(Path(folder), content, tensors | votes)

    @classmethod
    def load(
        cls, folder: str | os.PathLike[str], executor: ExecutorSource = None, device: str = "cpu"
    ) -> "Parser":
        target = resolve_device(device)
        content, tensors = storage.read(Path(folder))
        model, language, tokenizer = restore_model(content, tensors, target)
        name = content["executor"]
        if executor is None and name in BUILTIN:
            executor = name
        return cls(
            content["model_name"],
            model,
            language,
            tokenizer,
            set(content["functions"]),
            Topic(**content["topic"] | {"words": set(content["topic"]["words"])}),
            Calibration(**content["calibration"]),
            name if executor is None else executor_name(executor),
            as_executor(executor),
            content["reranker"] and Reranker.restore(content["reranker"], tensors, language, target),
        )

    def __repr__(self) -> str:
        return f"<Parser: {self.model_name}, {len(self.model.head.names) - 1} features>"

    def _parses(
        self, sentences: Sequence[Sentence], best: Sequence[Sequence[Derivation]]
    ) -> list[list[Parse]]:
        flat = [
            (sentence, each.meaning)
            for sentence, found in zip(sentences, best, strict=True)
            for each in found
        ]
        confidences = cache(partial(self._confidences, flat))  # a whole batch is barely dearer than one
        numbers = iter(range(len(flat)))

        def confidence(number: int) -> float:
            return confidences()[number]

        return [
            [
                Parse(self.language.write(each.meaning), sentence, each, partial(confidence, next(numbers)))
                for each in found
            ]
            for sentence, found in zip(sentences, best, strict=True)
        ]

    def _confidences(self, parsed: Sequence[tuple[Sentence, Tree]]) -> list[float]:
        sentences, meanings = zip(*parsed, strict=True)
        with one_thread():
            probabilities = self.calibration(log_odds(self.model, sentences, meanings)).tolist()
        for index, (sentence, meaning) in enumerate(parsed):
            known = self.topic.words.issuperset(sentence.tokens)
            values = () if known else self.tokenizer.phrase(self.language.write(meaning))
            probabilities[index] *= self.topic.probability(sentence.tokens, values)
        return list(probabilities)


def executor_name(executor: ExecutorSource) -> str | None:
    return executor if executor is None or isinstance(executor, str) else OWN_EXECUTOR


def _confident(parses: list[Parse], least: float) -> Parse | None:
    if not 0 <= least <= 1:
        raise SettingsError(f"the least confidence is {least}, but must be from 0 to 1")
    return parses[0] if parses and (not least or parses[0].confidence >= least) else None
