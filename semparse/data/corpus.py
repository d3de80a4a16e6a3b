"""Examples and entity names as text, before any model has seen them."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from semparse.errors import SettingsError
from semparse.meaning.tree import Production


class Example(NamedTuple):
    sentence: str
    meaning: str
    origin: str = ""
    """Where it came from, for messages: `examples.csv, line 12`."""
    productions: tuple[Production, ...] = ()
    """The typed fragments that build the meaning, if the corpus gives them. Names are left out."""


class Entity(NamedTuple):
    """A phrase and the constant that it names, written in the notation of the meanings."""

    name: str
    constant: str
    type: str = ""


class Split(NamedTuple):
    train: Sequence[Example]
    test: Sequence[Example]


@dataclass(frozen=True)
class Domain:
    """What is known about the meanings, apart from the examples."""

    entities: Sequence[Entity] = ()
    unordered: Sequence[str] = ()
    """Functions whose arguments may come in any order."""
    executor: str | None = None
    """The name of a built-in executor."""
    types: str = ""
    """A lambda-calculus type hierarchy, as the text of a `.types` file."""
    signatures: str = ""
    """Lambda-calculus predicate signatures, as the text of a `.lang` file."""


@dataclass(frozen=True)
class Corpus:
    splits: Sequence[Split]
    """One split, or the folds of a cross-validation."""
    domain: Domain = Domain()
    checksums: Mapping[str, str] = field(default_factory=dict)
    """The sha256 of each file that was read."""


def cross_validation(examples: Sequence[Example], folds: int) -> list[Split]:
    """Deal the examples into folds. Copies of a sentence stay together, or they would test each other."""
    sentences = list(dict.fromkeys(example.sentence.casefold() for example in examples))
    if not 2 <= folds <= len(sentences):
        raise SettingsError(
            f"folds is {folds}, but must be from 2 to the number of sentences, {len(sentences)}"
        )
    random.Random(0).shuffle(sentences)
    fold_of = {sentence: index % folds for index, sentence in enumerate(sentences)}
    dealt = [(fold_of[example.sentence.casefold()], example) for example in examples]
    return [
        Split(
            train=[example for place, example in dealt if place != fold],
            test=[example for place, example in dealt if place == fold],
        )
        for fold in range(folds)
    ]
