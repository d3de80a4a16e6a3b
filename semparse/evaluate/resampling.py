"""How far a score can be trusted: bootstrap intervals, and a paired test of two systems."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semparse.evaluate.metrics import FIGURES, Verdict

_RESAMPLES = 10_000


def intervals(verdicts: Sequence[Verdict]) -> dict[str, dict[str, list[float]]]:
    """Return each figure's 95% percentile interval, resampling the examples (Efron 1979)."""
    found = {}
    for name in verdicts[0] if verdicts else ():
        # Few tallies are distinct, so drawing how often each comes up costs the same for any test set.
        tallies, counts = np.unique([verdict[name] for verdict in verdicts], axis=0, return_counts=True)
        drawn = np.random.default_rng(0).multinomial(len(verdicts), counts / len(verdicts), _RESAMPLES)
        bounds = np.percentile(_figures(drawn @ tallies), [2.5, 97.5], axis=0)
        found[name] = dict(zip(FIGURES, bounds.T.round(3).tolist(), strict=True))
    return found


def paired_p_value(first: ArrayLike, second: ArrayLike) -> float:
    """Return the two-sided p-value of the gap in F1, by approximate randomisation (Noreen 1989).

    Each system gives [examples, 3] tallies. If they are equally good, swapping their outputs for some
    examples makes a gap this large as often as not.
    """
    first, second = np.asarray(first, float), np.asarray(second, float)
    changes, counts = np.unique(second - first, axis=0, return_counts=True)
    moved = np.random.default_rng(0).binomial(counts, 0.5, (_RESAMPLES, len(counts))) @ changes
    gaps = _figures(first.sum(0) + moved)[:, -1] - _figures(second.sum(0) - moved)[:, -1]
    observed = _figures(first.sum(0))[-1] - _figures(second.sum(0))[-1]
    return float((np.count_nonzero(abs(gaps) >= abs(observed) - 1e-9) + 1) / (_RESAMPLES + 1))


def _figures(totals: NDArray[np.number]) -> NDArray[np.float64]:
    """From [..., 3] summed tallies to [..., 3] percentages."""
    right, given, wanted = np.moveaxis(totals, -1, 0)
    wholes = np.stack([given, wanted, (given + wanted) / 2], -1)
    return np.asarray(100 * right[..., None] / np.maximum(wholes, 1e-9))
