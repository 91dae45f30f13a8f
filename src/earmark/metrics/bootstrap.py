"""Seeded bootstrap intervals. With seeds x clips of predictions, they are of the seeds' mean."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from earmark.metrics.agreement import MEASURES, WEIGHTED, Scores

RESAMPLES = 1000
AT_ONCE = 50


def _resampled(
    measure: str, predicted: ArrayLike, rated: ArrayLike, units: ArrayLike | None, seed: int = 0
) -> Scores:
    seeds, y = np.atleast_2d(np.asarray(predicted, np.float64)), np.asarray(rated, np.float64)
    names, unit = np.unique(np.arange(len(y)) if units is None else units, return_inverse=True)
    rng, even = np.random.default_rng(seed), np.full(len(names), 1 / len(names))
    values = []
    for _ in range(RESAMPLES // AT_ONCE):
        counts = rng.multinomial(len(names), even, AT_ONCE)[:, unit].astype(np.float64)
        values.append(np.mean([WEIGHTED[measure](counts, x, y) for x in seeds], 0))
    return np.concatenate(values)


def _percentiles(values: Scores) -> list[float] | None:
    defined = values[np.isfinite(values)]
    return np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else None


def intervals(
    predicted: ArrayLike,
    rated: ArrayLike,
    measures: Iterable[str] = MEASURES,
    units: ArrayLike | None = None,
) -> dict[str, list[float] | None]:
    """95% percentile intervals. Clips with the same unit, such as a system, are drawn together."""
    return {name: _percentiles(_resampled(name, predicted, rated, units)) for name in measures}


def interval_of_mean(
    measure: str, corpora: Iterable[tuple[ArrayLike, ArrayLike]]
) -> list[float] | None:
    """Of the mean over corpora, given as predictions and ratings. Each is resampled on its own."""
    each = [_resampled(measure, *pair, None, seed) for seed, pair in enumerate(corpora)]
    return _percentiles(np.mean(each, 0))
