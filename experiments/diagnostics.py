"""Print EXT's recall, and precision against coverage, for Geo880's English test set."""

import numpy as np

from semparse.data.public import load_public
from semparse.parser.evaluation import evaluate
from semparse.parser.prepare import prepare
from semparse.parser.settings import choose_settings
from semparse.parser.training import train

OFF_TOPIC = [
    "order me a pizza",
    "what time is it",
    "play some jazz in the kitchen",
    "how do I reset my password",
    "who won the game last night",
    "what is the weather in texas",
    "book a flight from boston to denver",
    "what is the capital of france",
]


def recall_of_ext(data, test):
    changes = {"model.selection.enabled": True, "learner.epochs": 1, "calibration_share": 0}
    model = train(data, choose_settings(data.language, changes)).parser.model
    forest = model.forest([data.tokenizer.sentence(example.sentence) for example in test])
    golds = [data.language.read(example.meaning) for example in test]
    rules = [symbol.rule for symbol in model.grammar.symbols]
    kept = [
        [forest.keep[rules.index(gold.symbols[symbol].rule), sentence] for symbol, *_ in gold.nodes]
        for sentence, found in enumerate(forest.constrained(golds).best(1))
        for gold in found
    ]
    print(f"EXT keeps {forest.keep.sum(0).mean():.1f} of {len(rules)} symbols for a sentence.")
    productions, trees = np.mean(np.concatenate(kept)), np.mean(list(map(all, kept)))
    print(f"Of {len(kept)} derivable gold trees: {productions:.1%} of productions, {trees:.1%} whole.")


def precision_by_confidence(data, test, learner):
    parser = train(data, choose_settings(data.language, {"learner": learner})).parser
    predictions = evaluate(parser, test).predictions
    sure = np.array([each.parse.confidence for each in predictions])
    right = np.array([each.verdict["exact"].right for each in predictions])
    print(f"\n{learner}: mean confidence {sure.mean():.1%}, exact match {right.mean():.1%}")
    for least in (0, 0.5, 0.7, 0.9, 0.95):
        print(f"| {least} | {np.mean(sure >= least):.1%} | {right[sure >= least].mean():.1%} |")
    print({text: round(parser.parse(text).confidence, 2) for text in OFF_TOPIC})


def main():
    corpus = load_public("geo880")
    examples, test = corpus.splits[0]
    data = prepare(examples, corpus.domain)
    recall_of_ext(data, test)
    for learner in ("mira", "likelihood"):
        precision_by_confidence(data, test, learner)


if __name__ == "__main__":
    main()
