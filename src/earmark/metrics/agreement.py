"""The VoiceMOS measures. No mapping is applied to the predictions first."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

Scores: TypeAlias = NDArray[np.float64]
FEWEST_SYSTEMS = 3

MEASURES: dict[str, Callable[[Scores, Scores], Any]] = {
    "mse": lambda predicted, rated: np.mean((predicted - rated) ** 2),
    "lcc": lambda predicted, rated: np.corrcoef(predicted, rated)[0, 1],
    "srcc": lambda predicted, rated: MEASURES["lcc"](*stats.rankdata([predicted, rated], axis=1)),
    "ktau": lambda predicted, rated: stats.kendalltau(predicted, rated).statistic,
}


def agreement(predicted: ArrayLike, rated: ArrayLike) -> dict[str, float | None]:
    """A correlation is None where one side is constant, since it is then undefined."""
    x, y = np.asarray(predicted, np.float64), np.asarray(rated, np.float64)
    varies = np.ptp(x) > 0 and np.ptp(y) > 0
    return {
        name: float(measure(x, y)) if varies or name == "mse" else None
        for name, measure in MEASURES.items()
    }


def has_systems(clips: pd.DataFrame) -> bool:
    """Whether every clip names its system, and there are enough systems to correlate."""
    return bool(clips["system"].notna().all() and clips["system"].nunique() >= FEWEST_SYSTEMS)


def system_means(scores: ArrayLike, systems: ArrayLike) -> Scores:
    """Each system's mean over its clips, in the order of the systems' names."""
    _, member = np.unique(np.asarray(systems, str), return_inverse=True)
    return np.bincount(member, np.asarray(scores, np.float64)) / np.bincount(member)
