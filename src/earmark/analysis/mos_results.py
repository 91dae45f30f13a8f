"""One run's predictions on one split become the VoiceMOS figures."""

from typing import Any

import numpy as np
import pandas as pd

from earmark.analysis.estimates import estimate
from earmark.metrics.agreement import MEASURES, Scores, has_systems, system_means


def _level(predicted: Scores, rated: Scores, systems: Any = None) -> dict[str, Any]:
    return {name: estimate(name, predicted, rated, systems) for name in MEASURES}


def mos_results(predicted: Scores, clips: pd.DataFrame) -> dict[str, Any]:
    """From seeds x clips. A system's rating is the mean of these clips, and each counts equally."""
    rated, systems = clips["mos"], clips["system"]
    results = {
        "clips": len(rated),
        "systems": int(systems.nunique()),
        "utterance": _level(predicted, rated.to_numpy(), systems if has_systems(clips) else None),
        "system": None,
    }
    if has_systems(clips):
        means = np.stack([system_means(seed, systems) for seed in predicted])
        results["system"] = _level(means, system_means(rated, systems))
    return results
