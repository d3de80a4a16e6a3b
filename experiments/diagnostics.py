"""Print EXT's recall, and precision against coverage, for Geo880's English test set."""

import numpy as np

from semparse.data.public import load_public
from semparse.evaluate.metrics import judge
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
corpus = load_public("geo880")
examples, test = corpus.splits[0]
data = prepare(examples, corpus.domain)
golds = [data.language.read(example.meaning) for example in test]


def trained(changes):
    return train(data, choose_settings(data.language, changes)).parser


def recall_of_ext():
    model = trained({"model.selection.enabled": True, "learner.epochs": 1, "calibration_share": 0}).model
    forest = model.forest([data.tokenizer.sentence(example.sentence) for example in test])
    rules = [symbol.rule for symbol in model.grammar.symbols]
    kept = [
        [forest.keep[rules.index(gold.symbols[symbol].rule), sentence] for symbol, *_ in gold.nodes]
        for sentence, found in enumerate(forest.constrained(golds).best(1))
        for gold in found
    ]
    print(f"EXT keeps {forest.keep.sum(0).mean():.1f} of {len(rules)} symbols for a sentence.")
    productions, trees = np.mean(np.concatenate(kept)), np.mean(list(map(all, kept)))
    print(f"Of {len(kept)} derivable gold trees: {productions:.1%} of productions, {trees:.1%} whole.")


def confidence(learner):
    parser = trained({"learner": learner})
    parses = parser.parse_many(example.sentence for example in test)
    sure = np.array([parse.confidence for parse in parses])
    right = np.array(
        [
            judge(p.tree, gold, data.language, None)["exact"].right
            for p, gold in zip(parses, golds, strict=True)
        ]
    )
    print(f"\n{learner}: mean confidence {sure.mean():.1%}, exact match {right.mean():.1%}")
    for least in (0, 0.5, 0.7, 0.9, 0.95):
        print(f"| {least} | {np.mean(sure >= least):.1%} | {right[sure >= least].mean():.1%} |")
    print({text: round(parser.parse(text).confidence, 2) for text in OFF_TOPIC})


if __name__ == "__main__":
    recall_of_ext()
    confidence("mira")
    confidence("likelihood")
