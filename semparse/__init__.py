"""Learn to turn sentences into formal meanings.

parser = semparse.train([("which states border texas", "next_to(stateid('texas'))"), ...])
parser.parse("Which states border Ohio?").meaning
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from semparse.errors import (
    DataError,
    ExecutionError,
    ModelError,
    SemparseError,
    SentenceError,
    SettingsError,
)

if TYPE_CHECKING:
    from semparse.parser.inputs import Entities, Examples, ExecutorSource
    from semparse.parser.parser import Parser

__version__ = "0.1.0"
__all__ = [
    "DataError",
    "ExecutionError",
    "ModelError",
    "Parser",
    "SemparseError",
    "SentenceError",
    "SettingsError",
    "load",
    "train",
]


def __getattr__(name: str) -> object:
    if name != "Parser":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from semparse.parser.parser import Parser  # on demand, since it imports torch

    return Parser


def train(
    examples: Examples,
    entities: Entities = None,
    *,
    model: str | None = None,
    learner: str | None = None,
    unordered: Iterable[str] = (),
    executor: ExecutorSource = None,
    seed: int = 1,
    device: str = "cpu",
    settings: Mapping[str, object] | None = None,
    progress: bool = False,
) -> Parser:
    """Train a parser on (sentence, meaning) pairs, or on a file of them.

    `model` is `hybrid`, `ubl` or `fubl`, and by default suits the meanings. `unordered` names functions
    whose arguments have no order. `settings` changes any other setting, as in `{"learner.epochs": 5}`.
    """
    import warnings

    from semparse.data.corpus import Domain
    from semparse.experiment.printing import describe_underivable
    from semparse.parser import inputs, training
    from semparse.parser.prepare import check_unordered, prepare
    from semparse.parser.settings import choose_settings

    examples = inputs.as_examples(examples)
    unordered = [unordered] if isinstance(unordered, str) else list(unordered)
    data = prepare(examples, Domain(inputs.as_entities(entities), unordered))
    check_unordered(data)
    changes = {"model": model, "learner": learner, "seed": seed, "device": device, **(settings or {})}
    result = training.train(data, choose_settings(data.language, changes), executor, training.Watch(progress))
    if result.underivable:
        warnings.warn(describe_underivable(result.underivable, examples), stacklevel=2)
    return result.parser


def load(folder: str | os.PathLike[str], executor: ExecutorSource = None, *, device: str = "cpu") -> Parser:
    """Load a saved parser. An executor of your own is never saved, so pass it again here."""
    from semparse.parser.parser import Parser

    return Parser.load(folder, executor, device)
