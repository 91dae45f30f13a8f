"""The VoiceMOS measures. No mapping is applied to the predictions first.

Each takes resamples x clips of counts, so that many resamples are measured in one array operation.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

type Scores = NDArray[np.float64]
FEWEST_SYSTEMS = 3
_MOST_CLIPS_IN_PAIRS = 300


def _lcc(counts: Scores, x: Scores, y: Scores) -> Scores:
    share = counts / counts.sum(1, keepdims=True)
    x, y = (values - (share * values).sum(1, keepdims=True) for values in (x, y))
    xx, yy, xy = (np.einsum("rc,rc,rc->r", share, a, b) for a, b in ((x, x), (y, y), (x, y)))
    return xy / np.sqrt(np.where(np.minimum(xx, yy) > 1e-20, xx * yy, np.nan))


def _ranks(counts: Scores, values: Scores) -> Scores:
    """Each clip's rank within each resample. Ties share their mean rank."""
    order = np.argsort(values)
    _, starts = np.unique(values[order], return_index=True)
    tied = np.add.reduceat(counts[:, order], starts, 1)
    return (tied.cumsum(1) - tied / 2)[:, np.unique(values, return_inverse=True)[1]]


def _ktau(counts: Scores, x: Scores, y: Scores) -> Scores:
    if len(x) <= _MOST_CLIPS_IN_PAIRS:  # Comparing all pairs is then faster than a call a resample.
        x, y = (np.sign(values[:, None] - values) for values in (x, y))
        xx, yy, xy = ((counts @ (a * b) * counts).sum(1) for a, b in ((x, x), (y, y), (x, y)))
        return xy / np.sqrt(np.where(xx * yy > 0, xx * yy, np.nan))
    picks = (np.repeat(np.arange(len(x)), row) for row in counts.astype(int))
    return np.array([stats.kendalltau(x[pick], y[pick]).statistic for pick in picks])


WEIGHTED: dict[str, Callable[[Scores, Scores, Scores], Scores]] = {
    "mse": lambda counts, x, y: counts @ (x - y) ** 2 / counts.sum(1),
    "lcc": _lcc,
    "srcc": lambda counts, x, y: _lcc(counts, _ranks(counts, x), _ranks(counts, y)),
    "ktau": _ktau,
    "accuracy": lambda counts, x, y: counts @ (x == y) / counts.sum(1),
}
MEASURES = ("mse", "lcc", "srcc", "ktau")


def per_seed(measure: str, predicted: ArrayLike, rated: ArrayLike) -> Scores:
    """The measure of each seed's predictions; NaN where it is undefined."""
    y = np.asarray(rated, np.float64)
    once = np.ones((1, len(y)))
    seeds = np.atleast_2d(np.asarray(predicted, np.float64))
    return np.concatenate([WEIGHTED[measure](once, x, y) for x in seeds])


def agreement(predicted: ArrayLike, rated: ArrayLike) -> dict[str, float | None]:
    """A correlation is None where one side is constant, since it is then undefined."""
    values = {name: float(per_seed(name, predicted, rated)[0]) for name in MEASURES}
    return {name: value if np.isfinite(value) else None for name, value in values.items()}


def has_systems(clips: pd.DataFrame) -> bool:
    """Whether every clip names its system, and there are enough systems to correlate."""
    return bool(clips["system"].notna().all() and clips["system"].nunique() >= FEWEST_SYSTEMS)


def system_means(scores: ArrayLike, systems: ArrayLike) -> Scores:
    """Each system's mean over its clips, in the order of the systems' names."""
    _, member = np.unique(np.asarray(systems, str), return_inverse=True)
    return np.bincount(member, np.asarray(scores, np.float64)) / np.bincount(member)
