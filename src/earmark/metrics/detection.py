"""How well frames are detected, by the BAM code's definitions. Label 1 is the positive class."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def equal_error_rate(scores: NDArray[Any], labels: NDArray[Any]) -> float | None:
    """The mean of the two error rates at the first cut where they are closest."""
    ordered = labels[np.argsort(scores, kind="stable")] == 1
    if ordered.all() or not ordered.any():
        return None
    missed = np.append(0, np.cumsum(ordered)) / ordered.sum()
    false_alarms = 1 - np.append(0, np.cumsum(~ordered)) / (~ordered).sum()
    cut = np.abs(missed - false_alarms).argmin()
    return float((missed[cut] + false_alarms[cut]) / 2)


def detection(
    scores: NDArray[Any], decisions: NDArray[Any], labels: NDArray[Any]
) -> dict[str, float | None]:
    """A ratio with nothing to count is None, as recall is on clean speech."""
    flagged, positive = decisions == 1, labels == 1
    hits = int((flagged & positive).sum())

    def ratio(part: int, whole: int) -> float | None:
        return float(part / whole) if whole else None

    return {
        "eer": equal_error_rate(scores, labels),
        "f1": ratio(2 * hits, flagged.sum() + positive.sum()) if positive.any() else None,
        "accuracy": float((flagged == positive).mean()),
        "precision": ratio(hits, flagged.sum()) if positive.any() else None,
        "recall": ratio(hits, positive.sum()),
        "false_alarms": ratio(flagged.sum() - hits, (~positive).sum()),
    }
