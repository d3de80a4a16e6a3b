"""The latent perceptron with k-best MIRA updates (Zhou et al. 2013, section 3.3)."""

from collections.abc import Sequence

import numpy as np
import torch

from semparse.data.training_set import Pair
from semparse.learn.hildreth import hildreth
from semparse.learn.settings import MiraSettings
from semparse.learn.weights import Weights
from semparse.meaning.distance import edit_distance
from semparse.meaning.language import Language
from semparse.scoring.forest import Derivation, Model

Rivals = list[tuple[Derivation, float]]
"""Wrong derivations, each with the margin by which the gold one should beat it."""


@torch.no_grad()
def update(
    settings: MiraSettings, model: Model, language: Language, batch: Sequence[Pair], weights: Weights
) -> list[float]:
    """Move the weights as little as gives each example its margins. Return each derivable one's loss."""
    forest = model.forest([pair.sentence for pair in batch], training=True)
    golds = forest.constrained([pair.meaning for pair in batch]).best(1)
    losses, contests = [], []
    for pair, gold, best in zip(batch, golds, forest.best(settings.k), strict=True):
        if not gold:
            continue
        meaning = language.canonical(pair.meaning)
        distances = [edit_distance(meaning, language.canonical(rival.meaning)) for rival in best]
        losses.append(float(distances[0]) if best else 0.0)
        rivals = [
            (rival, settings.loss_scale * loss) for rival, loss in zip(best, distances, strict=True) if loss
        ]
        if any(gold[0].score - rival.score < margin for rival, margin in rivals):
            contests.append((gold[0], rivals))
    if contests:
        _separate(contests, settings.max_step, weights)
    return losses


def _separate(contests: list[tuple[Derivation, Rivals]], max_step: float, weights: Weights) -> None:
    head = weights.head
    differences, touched = _differences(contests, head.device)
    directions = differences * head.rates(touched // head.width, touched % head.width)
    # In doubles, whose rounding is too small for the number of threads to change a run.
    gram = (directions @ differences.T).cpu().numpy()
    margins = np.array([margin for _, rivals in contests for _, margin in rivals])
    shortfalls = margins - (differences @ head.weight.view(-1)[touched].double()).cpu().numpy()

    # Each example in turn sees the updates before it, through the Gram matrix.
    multipliers, start = np.zeros(len(margins)), 0
    for _, rivals in contests:
        own = slice(start, start := start + len(rivals))
        multipliers[own] = hildreth(
            gram[own, own].copy(), shortfalls[own] - gram[own] @ multipliers, max_step
        )
    weights.add(touched, (torch.from_numpy(multipliers).to(head.device) @ directions).float())


def _differences(
    contests: list[tuple[Derivation, Rivals]], device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return gold minus rival features [rivals, weights], over just the weights that they touch."""
    derivations = [gold for gold, _ in contests] + [rival for _, rivals in contests for rival, _ in rivals]
    features = [derivation.features() for derivation in derivations]
    touched, columns = np.unique(np.concatenate(features), return_inverse=True)
    cells = np.repeat(np.arange(len(features)) * len(touched), list(map(len, features))) + columns
    counts = np.bincount(cells, minlength=len(features) * len(touched)).reshape(len(features), -1)
    golds = np.repeat(np.arange(len(contests)), [len(rivals) for _, rivals in contests])
    differences = counts[golds] - counts[len(contests) :]
    differing = differences.any(0)
    matrix, indices = torch.from_numpy(differences[:, differing]), torch.from_numpy(touched[differing])
    return matrix.to(device).double(), indices.to(device)
