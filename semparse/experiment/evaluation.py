"""A parser's predictions for test examples, judged against their gold meanings."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from semparse.data.corpus import Example
from semparse.evaluate.metrics import Verdict, judge
from semparse.meaning.tree import Tree
from semparse.parser.parse import Parse
from semparse.parser.parser import Parser
from semparse.parser.prepare import read_meaning


class Prediction(NamedTuple):
    example: Example
    gold: Tree
    parse: Parse | None
    verdict: Verdict

    def to_json(self) -> dict[str, Any]:
        return {
            "sentence": self.example.sentence,
            "gold": self.example.meaning,
            "meaning": self.parse and self.parse.meaning,
            "confidence": self.parse and self.parse.confidence,
            "correct": {
                name: tally.right == tally.given == tally.wanted for name, tally in self.verdict.items()
            },
        }


class Evaluation(NamedTuple):
    predictions: list[Prediction]
    decode_seconds: float
    """From text to printed meanings. Confidence and execution are not in it."""


def evaluate(parser: Parser, examples: Sequence[Example]) -> Evaluation:
    golds = [read_meaning(example, parser.language) for example in examples]
    started = time.perf_counter()
    parses = parser.parse_many([example.sentence for example in examples])
    seconds = time.perf_counter() - started
    predictions = [
        Prediction(
            example, gold, parse, judge(parse.tree if parse else None, gold, parser.language, parser.executor)
        )
        for example, gold, parse in zip(examples, golds, parses, strict=True)
    ]
    return Evaluation(predictions, seconds)
