"""Fitting confidence: train again without some examples, and see how sure that model should be of them."""

from collections.abc import Sequence

import numpy as np
import torch

from semparse.data.training_set import Pair
from semparse.meaning.language import Language
from semparse.parser.confidence import Calibration, log_odds
from semparse.parser.device import batches
from semparse.scoring.forest import Model

MARGIN_SCALES = [2.0 ** (step / 2) for step in range(-4, 9)]
"""Margins have no natural unit, so MIRA's weights get the scale that best makes them log-probabilities."""
_MOST_EXAMPLES = 1200
"""A larger training set is sampled, so that the cost stays bounded."""
_FEWEST_HELD_OUT = 2


def hold_out(pairs: Sequence[Pair], share: float, seed: int) -> tuple[list[Pair], list[Pair]]:
    """Return the examples to calibrate on, if there are enough, and those to train on."""
    order = np.random.default_rng(seed).permutation(len(pairs))[:_MOST_EXAMPLES]
    count = int(len(order) * share)
    parts = np.split(order, [count if count >= _FEWEST_HELD_OUT else 0])
    held_out, rest = ([pairs[index] for index in sorted(part)] for part in parts)
    return held_out, rest


@torch.no_grad()
def calibrate(
    model: Model, held_out: Sequence[Pair], language: Language, scales: Sequence[float]
) -> tuple[float, Calibration]:
    """Return the best of the scales for the weights, and its calibration. The model is spent afterwards."""
    sentences, meanings, right = [], [], []
    for batch in batches([pair.sentence for pair in held_out], model):
        pairs = [held_out[index] for index in batch]
        for pair, found in zip(pairs, model.forest([pair.sentence for pair in pairs]).best(1), strict=True):
            if found:
                sentences.append(pair.sentence)
                meanings.append(found[0].meaning)
                right.append(language.canonical(found[0].meaning) == language.canonical(pair.meaning))
    if not sentences:
        return 1.0, Calibration()

    fits, weights = [], model.head.weight.clone()
    for scale in scales:
        torch.mul(weights, scale, out=model.head.weight)
        calibration, loss = Calibration.fit(log_odds(model, sentences, meanings), np.array(right))
        fits.append((loss, scale, calibration))
    return min(fits, key=lambda fit: fit[0])[1:]
