"""The training examples that a model could not give back."""

import torch

from semparse.data.training_set import TrainingSet
from semparse.parser.device import batches
from semparse.scoring.forest import Model


def underivable(model: Model, data: TrainingSet) -> dict[int, str]:
    """Return the reason for each such example, by its index."""
    suspects, canonical = [], data.language.canonical
    with torch.no_grad():
        for batch in batches([pair.sentence for pair in data.pairs], model):
            sentences, meanings = zip(*(data.pairs[index] for index in batch), strict=True)
            found = model.forest(sentences).constrained(meanings).best(1)
            suspects += [
                index
                for index, meaning, gold in zip(batch, meanings, found, strict=True)
                if not gold or canonical(gold[0].meaning) != canonical(meaning)
            ]
    return {index: reason for index in sorted(suspects) if (reason := model.obstacle(data.pairs[index]))}
