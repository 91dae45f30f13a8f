"""Seeded bootstrap intervals. With seeds x clips of predictions, they are of the seeds' mean."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from earmark.metrics.agreement import MEASURES, WEIGHTED

RESAMPLES = 1000
AT_ONCE = 50


def intervals(
    predicted: ArrayLike,
    rated: ArrayLike,
    measures: Iterable[str] = MEASURES,
    units: ArrayLike | None = None,
) -> dict[str, list[float] | None]:
    """95% percentile intervals. Clips with the same unit, such as a system, are drawn together."""
    seeds, y = np.atleast_2d(np.asarray(predicted, np.float64)), np.asarray(rated, np.float64)
    names, unit = np.unique(np.arange(len(y)) if units is None else units, return_inverse=True)
    rng, even = np.random.default_rng(0), np.full(len(names), 1 / len(names))
    values: dict[str, list[float]] = {name: [] for name in measures}
    for _ in range(RESAMPLES // AT_ONCE):
        counts = rng.multinomial(len(names), even, AT_ONCE)[:, unit].astype(np.float64)
        for name, found in values.items():
            means = np.mean([WEIGHTED[name](counts, x, y) for x in seeds], 0)
            found += means[np.isfinite(means)].tolist()
    return {
        name: np.percentile(found, [2.5, 97.5]).tolist() if found else None
        for name, found in values.items()
    }
