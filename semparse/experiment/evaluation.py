"""A parser's predictions for test examples, judged against their gold meanings."""

import gc
import time
from collections.abc import Sequence
from typing import NamedTuple

from semparse.data.corpus import Example
from semparse.errors import SentenceError
from semparse.evaluate.error_kinds import REFUSED, error_kind
from semparse.evaluate.metrics import Verdict, judge
from semparse.experiment.outcomes import Outcome
from semparse.meaning.tree import Tree
from semparse.parser.parse import Parse
from semparse.parser.parser import Parser
from semparse.parser.prepare import read_meaning


class Prediction(NamedTuple):
    example: Example
    gold: Tree
    parse: Parse | None
    verdict: Verdict
    error: str | None


class Evaluation(NamedTuple):
    predictions: list[Prediction]
    decode_seconds: float
    """From text to printed meanings. Confidence and execution are not in it."""

    def outcomes(self, parser: Parser, most_drawn: int) -> list[Outcome]:
        """Return the predictions without their parses, which hold on to the model and its charts."""
        outcomes = []
        for example, _, parse, verdict, error in self.predictions:
            tokens = len(parse.sentence.tokens if parse else parser.tokenizer.phrase(example.sentence))
            outcome = Outcome(example.sentence, example.meaning, None, None, verdict, error, tokens)
            if parse:
                outcome.meaning, outcome.confidence = parse.meaning, parse.confidence
                if error and most_drawn:
                    outcome.drawing, most_drawn = parse.drawing, most_drawn - 1
            outcomes.append(outcome)
        return outcomes


def evaluate(parser: Parser, examples: Sequence[Example]) -> Evaluation:
    golds = [read_meaning(example, parser.language) for example in examples]
    gc.collect()  # training's garbage is no part of decoding
    started = time.perf_counter()
    results = parser.nbest_many([example.sentence for example in examples], 1)
    seconds = time.perf_counter() - started
    predictions = []
    for example, gold, found in zip(examples, golds, results, strict=True):
        parse = None if isinstance(found, SentenceError) or not found else found[0]
        tree = parse.tree if parse else None
        error = REFUSED if isinstance(found, SentenceError) else error_kind(tree, gold, parser.language)
        verdict = judge(tree, gold, parser.language, parser.executor)
        predictions.append(Prediction(example, gold, parse, verdict, error))
    return Evaluation(predictions, seconds)
