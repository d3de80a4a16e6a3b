"""Reranking a model's best meanings: by the votes of other models, and by the words that each explains."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from semparse.align.association import Association
from semparse.data.tokens import Sentence, Tokenizer
from semparse.data.training_set import Name, TrainingSet
from semparse.meaning.language import Language
from semparse.meaning.tree import Tree
from semparse.parser.saving.snapshot import prefixed, restore_model, snapshot_model, under
from semparse.scoring.forest import Derivation, Forest, Model, Step

_CANDIDATES = 12
_UNLISTED = 0.5
"""How far below a voter's last candidate it is taken to put a meaning that it does not list."""
_LEAST_CORRELATION = 0.05


class Voter(NamedTuple):
    name: str
    model: Model
    weight: float


@dataclass
class Reranker:
    language: Language
    own_weight: float
    """Of the model whose meanings are reranked. Results keep its unit, so that they explain alike."""
    voters: Sequence[Voter]
    explains: dict[str, dict[str, float]]
    """For each word, what a meaning earns by having a function or constant that goes with it."""

    def best(self, forest: Forest, sentences: Sequence[Sentence], k: int) -> list[list[Derivation]]:
        size, canonical = max(k, _CANDIDATES), self.language.canonical
        ballots = [voter.model.forest(sentences).best(size) for voter in self.voters]
        reranked: list[list[Derivation]] = []
        for sentence, found, *lists in zip(sentences, forest.best(size), *ballots, strict=True):
            scores = np.array(
                [each.score + self._explained(sentence, each.meaning) / self.own_weight for each in found]
            )
            for voter, listed in zip(self.voters, lists, strict=True):
                if listed:
                    weight = voter.weight / self.own_weight
                    votes = {canonical(each.meaning): weight * each.score for each in listed}
                    unlisted = weight * (listed[-1].score - _UNLISTED)
                    scores += [votes.get(canonical(each.meaning), unlisted) for each in found]
            order = np.argsort(-scores, kind="stable")[:k]
            reranked.append([_Rescored(found[index], float(scores[index])) for index in order])
        return reranked

    def add_names(self, names: Sequence[Name]) -> None:
        for voter in self.voters:
            voter.model.add_names(names)

    def snapshot(self, tokenizer: Tokenizer) -> tuple[dict[str, Any], dict[str, Tensor]]:
        voters = []
        tensors: dict[str, Tensor] = {}
        for number, (name, model, weight) in enumerate(self.voters):
            content, own = snapshot_model(name, model, self.language, tokenizer)
            voters.append(content | {"weight": weight})
            tensors |= prefixed(f"voter{number}", own)
        return {"own_weight": self.own_weight, "voters": voters, "explains": self.explains}, tensors

    @classmethod
    def restore(
        cls, content: dict[str, Any], tensors: dict[str, Tensor], language: Language, device: torch.device
    ) -> "Reranker":
        voters = [
            Voter(
                voter["model_name"],
                restore_model(voter, under(f"voter{number}", tensors), device)[0],
                voter["weight"],
            )
            for number, voter in enumerate(content["voters"])
        ]
        return cls(language, content["own_weight"], voters, content["explains"])

    def _explained(self, sentence: Sentence, meaning: Tree) -> float:
        labels = [node.label for node in meaning.nodes()]
        tables = filter(None, map(self.explains.get, dict.fromkeys(sentence.tokens)))
        return sum(max([table.get(label, 0.0) for label in labels]) for table in tables)


def explaining_labels(data: TrainingSet, weight: float) -> dict[str, dict[str, float]]:
    """Tabulate `Reranker.explains`. The words of names are left out: they explain their own constants."""
    pairs = []
    for sentence, meaning in data.pairs:
        values = " ".join(node.label for node in meaning.nodes() if not node.children)
        named = set(data.tokenizer.phrase(values))
        pairs.append(
            (
                [token for token in sentence.tokens if token not in named],
                [node.label for node in meaning.nodes()],
            )
        )
    association = Association(pairs)
    table: dict[str, dict[str, float]] = {}
    for word, label in association.together if weight else ():
        if (
            association.labels[label] > 1
            and (strength := association.correlation(word, label)) >= _LEAST_CORRELATION
        ):
            table.setdefault(word, {})[label] = round(weight * strength, 3)
    return table


class _Rescored(NamedTuple):
    derivation: Derivation
    score: float

    @property
    def meaning(self) -> Tree:
        return self.derivation.meaning

    def features(self) -> NDArray[np.int64]:
        return self.derivation.features()

    def steps(self) -> Step:
        return self.derivation.steps()
