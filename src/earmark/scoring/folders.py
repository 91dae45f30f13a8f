"""Each folder's mean scores with confidence intervals, for ranking systems."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from earmark.scoring.scores import SCALES
from earmark.scoring.tasks import DECIMALS, Outcome, Row

OUR_SUMMARY = re.compile(r"folder,[\w,]+,model,weights_sha256\n")


def summarize(rows: Sequence[Row]) -> Outcome:
    """A row for each folder, subfolders included: outer folders first, and then the best first."""
    ancestors = [Path(row["path"]).parents for row in rows]
    above_all = set(ancestors[0]).intersection(*ancestors) - {own[0] for own in ancestors}
    groups: dict[tuple[Path, int | None], list[Row]] = defaultdict(list)
    for row, folders in zip(rows, ancestors, strict=True):
        for folder in folders:
            if folder not in above_all:
                groups[folder, row["channel"]].append(row)

    scales = [name for name in SCALES if any(name in row for row in rows)]
    summary: list[Row] = []
    for (folder, channel), members in groups.items():
        scored = [row for row in members if "error" not in row]
        cells = {"folder": str(folder), "channel": channel, "files": len(members)}
        for name in scales if scored else ():
            cells |= _mean_and_interval(name, [row[name] for row in scored])
        named = {name: members[0][name] for name in ("model", "weights_sha256")}
        summary.append(cells | {"scored": len(scored)} | named)
    summary.sort(key=lambda row: (len(Path(row["folder"]).parts), -row.get("mos", 0)))
    by_channel = ["channel"] if any(channel is not None for _, channel in groups) else []
    numbers = [f"{name}{part}" for name in scales for part in ("", "_low", "_high")]
    columns = ["folder", *by_channel, "files", "scored", *numbers, "model", "weights_sha256"]
    return Outcome(columns, summary, scored=bool(scales))


def _mean_and_interval(name: str, scores: list[float]) -> Row:
    """Student's 95% interval, held to the scale. One score gives none."""
    from scipy.special import stdtrit

    mean, count = np.mean(scores), len(scores)
    cells = {name: mean}
    if count > 1:
        half = stdtrit(count - 1, 0.975) * np.std(scores, ddof=1) / np.sqrt(count)
        low, high = np.clip([mean - half, mean + half], 1, 5)
        cells |= {f"{name}_low": low, f"{name}_high": high}
    return {key: round(float(value), DECIMALS) for key, value in cells.items()}
