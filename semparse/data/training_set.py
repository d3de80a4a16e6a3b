"""Examples as models see them: tokenised sentences with their meanings read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from semparse.data.corpus import Domain
from semparse.data.tokens import Sentence, Tokenizer
from semparse.meaning.language import Language
from semparse.meaning.tree import Production, Tree


class Pair(NamedTuple):
    sentence: Sentence
    meaning: Tree


class Name(NamedTuple):
    """An entity, tokenised and read. `constant` is usually a leaf."""

    tokens: tuple[str, ...]
    constant: Tree
    type: str = ""


@dataclass(frozen=True)
class TrainingSet:
    pairs: Sequence[Pair]
    names: Sequence[Name] = ()
    language: Language = field(default_factory=Language)
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    productions: Sequence[Production] = ()
    """The typed fragments that the training examples came with, if any."""
    domain: Domain = field(default_factory=Domain)
