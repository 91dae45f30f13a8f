"""Seeded bootstrap intervals and paired tests.

A resample is a row of counts, one for each clip, so that many are measured in one array operation.
Predictions are one per clip, or seeds x clips; a figure is then the mean over the seeds.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from earmark.metrics.agreement import MEASURES, Scores

RESAMPLES = 1000
_AT_ONCE = 50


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
    picks = (np.repeat(np.arange(len(x)), row) for row in counts.astype(int))
    return np.array([stats.kendalltau(x[pick], y[pick]).statistic for pick in picks])


WEIGHTED: dict[str, Callable[[Scores, Scores, Scores], Scores]] = {
    "mse": lambda counts, x, y: counts @ (x - y) ** 2 / counts.sum(1),
    "lcc": _lcc,
    "srcc": lambda counts, x, y: _lcc(counts, _ranks(counts, x), _ranks(counts, y)),
    "ktau": _ktau,
}


def per_seed(measure: str, predicted: ArrayLike, rated: ArrayLike) -> Scores:
    """The measure of each seed's predictions; NaN where it is undefined."""
    y = np.asarray(rated, np.float64)
    once = np.ones((1, len(y)))
    seeds = np.atleast_2d(np.asarray(predicted, np.float64))
    return np.concatenate([WEIGHTED[measure](once, x, y) for x in seeds])


def _replicates(measure: str, predicted: ArrayLike, rated: ArrayLike, units: ArrayLike) -> Scores:
    """Resamples x seeds. The same units give the same resamples, which is what pairs two runs."""
    seeds, y = np.atleast_2d(np.asarray(predicted, np.float64)), np.asarray(rated, np.float64)
    names, unit = np.unique(np.asarray(units), return_inverse=True)
    rng, even = np.random.default_rng(0), np.full(len(names), 1 / len(names))
    blocks = []
    for _ in range(RESAMPLES // _AT_ONCE):
        counts = rng.multinomial(len(names), even, _AT_ONCE)[:, unit].astype(np.float64)
        blocks.append(np.stack([WEIGHTED[measure](counts, x, y) for x in seeds], 1))
    return np.concatenate(blocks)


def _central(values: Scores) -> list[float] | None:
    defined = values[np.isfinite(values)]
    return np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else None


def intervals(
    predicted: ArrayLike, rated: ArrayLike, measures: Iterable[str] = MEASURES
) -> dict[str, list[float] | None]:
    """95% percentile intervals, from resampling the clips."""
    clips = np.arange(np.size(rated))
    return {name: _central(_replicates(name, predicted, rated, clips).mean(1)) for name in measures}


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float
    p: float
    """Two-sided, and not corrected for the number of tests."""


def paired_difference(
    measure: str, first: ArrayLike, second: ArrayLike, rated: ArrayLike, units: ArrayLike
) -> Difference | None:
    """The first's measure less the second's, on the same clips. None where it is undefined.

    Clips with the same unit, such as a system, are drawn together. Each side's seeds are drawn too.
    """
    rng, sides = np.random.default_rng(1), []
    for predicted in (first, second):
        replicates = _replicates(measure, predicted, rated, units)
        seeds = rng.integers(replicates.shape[1], size=replicates.shape)
        sides.append(np.take_along_axis(replicates, seeds, 1).mean(1))
    gaps = sides[0] - sides[1]
    if (bounds := _central(gaps)) is None:
        return None
    value = per_seed(measure, first, rated).mean() - per_seed(measure, second, rated).mean()
    tail = (min((gaps <= 0).sum(), (gaps >= 0).sum()) + 1) / (np.isfinite(gaps).sum() + 1)
    return Difference(float(value), bounds[0], bounds[1], float(min(2 * tail, 1)))
