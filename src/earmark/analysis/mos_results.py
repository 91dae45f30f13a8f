"""One run's predictions on one split become the VoiceMOS figures."""

from typing import Any

import pandas as pd

from earmark.analysis.cells import Cell
from earmark.metrics.agreement import MEASURES, Scores, has_systems


def _level(cell: Cell) -> dict[str, Any]:
    return {name: cell.estimate(name) for name in MEASURES}


def mos_results(predicted: Scores, clips: pd.DataFrame) -> dict[str, Any]:
    """From seeds x clips. A system's rating is the mean of these clips, and each counts equally."""
    cell = Cell("", "", "", clips, {seed: {"mos": mos} for seed, mos in enumerate(predicted)})
    return {
        "clips": len(clips),
        "systems": int(clips["system"].nunique()),
        "utterance": _level(cell),
        "system": _level(cell.by_system(["mos"])) if has_systems(clips) else None,
    }
