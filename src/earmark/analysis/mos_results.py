"""A table of predictions becomes the figures that the papers report."""

from typing import Any

import pandas as pd

from earmark.metrics.agreement import agreement, intervals, system_means

_FEWEST_SYSTEMS = 3


def mos_results(rows: pd.DataFrame) -> dict[str, Any]:
    """A system's rating is the mean of its clips in these rows, and each system counts equally."""
    predicted, rated, systems = rows["predicted"], rows["mos"], rows["system"]
    results = {
        "clips": len(rows),
        "systems": int(systems.nunique()),
        "utterance": agreement(predicted, rated),
        "intervals": intervals(predicted, rated),
        "system": None,
    }
    if systems.notna().all() and systems.nunique() >= _FEWEST_SYSTEMS:
        results["system"] = agreement(
            system_means(predicted, systems), system_means(rated, systems)
        )
    return results
