"""A paired test of two models, by the jackknife.

With the 5 to 10 systems that corpora often have, a percentile bootstrap finds a difference between
equal models two to four times as often as it should. Student's t on the jackknife does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from earmark.metrics.agreement import WEIGHTED, per_seed
from earmark.metrics.bootstrap import AT_ONCE

_MOST_GROUPS = 500


class Sample(NamedTuple):
    """One corpus. Predictions are one per clip, or seeds x clips."""

    first: ArrayLike
    second: ArrayLike
    rated: ArrayLike
    units: ArrayLike | None = None
    """Clips with the same unit, such as a system, are left out together."""


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float
    p: float
    """Two-sided, and not corrected for the number of tests."""


def _jackknife(measure: str, sample: Sample) -> tuple[float, int]:
    """The variance of the difference, and its degrees of freedom."""
    y = np.asarray(sample.rated, np.float64)
    units = np.arange(len(y)) if sample.units is None else sample.units
    names, unit = np.unique(units, return_inverse=True)
    group = np.random.default_rng(0).permutation(len(names))[unit] % _MOST_GROUPS
    count = min(len(names), _MOST_GROUPS)
    gaps = []
    for start in range(0, count, AT_ONCE):
        kept = (group != np.arange(start, min(start + AT_ONCE, count))[:, None]).astype(np.float64)
        first, second = (
            np.mean(
                [WEIGHTED[measure](kept, x, y) for x in np.atleast_2d(np.asarray(side, float))], 0
            )
            for side in sample[:2]
        )
        gaps += (first - second).tolist()
    return float((count - 1) * np.var(gaps)), count - 1


def paired_difference(measure: str, samples: Sequence[Sample]) -> Difference | None:
    """The first's measure less the second's, as a mean over the samples; None if undefined.

    The variance between seeds is added for each side that has several (Welch and Satterthwaite).
    """
    first = np.mean([per_seed(measure, one.first, one.rated) for one in samples], 0)
    second = np.mean([per_seed(measure, one.second, one.rated) for one in samples], 0)
    value = float(first.mean() - second.mean())
    if not np.isfinite(value) or any(np.size(one.rated) < 2 for one in samples):
        return None
    parts = [(v / len(samples) ** 2, free) for v, free in (_jackknife(measure, s) for s in samples)]
    parts += [
        (side.var(ddof=1) / len(side), len(side) - 1) for side in (first, second) if side[1:].size
    ]
    variance = sum(part for part, _ in parts)
    if not variance > 0:
        return Difference(value, value, value, float(value == 0)) if variance == 0 else None
    freedom = 1 / sum((part / variance) ** 2 / free for part, free in parts)
    student = stats.t(freedom, scale=variance**0.5)
    margin = float(student.ppf(0.975))
    return Difference(value, value - margin, value + margin, float(2 * student.sf(abs(value))))
