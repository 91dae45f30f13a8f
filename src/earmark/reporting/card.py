"""A set's data card: what it holds, what it came from, and what each class sounds like."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from earmark.analysis.set_tables import class_counts
from earmark.audio.frames import FRAME_SAMPLES
from earmark.audio.units import SAMPLE_RATE
from earmark.reporting.pages import data_url, spectrogram_url, write_page
from earmark.synthesis.storage import StoredSet

CARD = "card.html"


def _example(stored: StoredSet, rows: pd.DataFrame) -> dict[str, Any]:
    """The class's first utterance, or its first partly damaged one where there is one."""
    index = int(rows["full"].idxmin())
    row = rows.loc[index]
    length = row["num_samples"]
    return {
        "id": row["id"],
        "source": row["source"],
        "seconds": length / SAMPLE_RATE,
        "audio": data_url(stored.flac(index), "audio/flac"),
        "spectrogram": spectrogram_url(stored.audio(index)),
        "frame_percent": 100 * FRAME_SAMPLES / length,
        "labels": row["labels"].tolist(),
        "spans": [
            {"start": start / SAMPLE_RATE, "end": end / SAMPLE_RATE, "steps": steps}
            for (start, end), steps in zip(row["spans"], json.loads(row["steps"]), strict=True)
        ],
    }


def set_summary(stored: StoredSet) -> dict[str, Any]:
    manifest = stored.manifest
    return stored.description | {
        "hours": manifest["num_samples"].sum() / SAMPLE_RATE / 3600,
        "damaged_share": manifest["labels"].map(np.sum).sum() / manifest["labels"].map(len).sum(),
        "full": int(manifest["full"].sum()),
    }


def write_card(stored: StoredSet, path: Path) -> None:
    manifest = stored.manifest
    examples = {code: _example(stored, rows) for code, rows in manifest.groupby("distortion")}
    classes = [entry | {"example": examples.get(entry["code"])} for entry in class_counts(stored)]
    write_page(
        "card.html",
        path,
        set=set_summary(stored),
        classes=classes,
    )
