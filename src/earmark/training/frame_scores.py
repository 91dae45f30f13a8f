"""A localizer's verdict on every frame of a set, and how good it is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from earmark.audio.frames import boundary_labels, runs
from earmark.core.progress import track
from earmark.inference.engine import Engine, Prediction
from earmark.inference.findings import likeliest_class
from earmark.inference.windows import Clip
from earmark.metrics.detection import detection
from earmark.models.shared.recipe import Window


def predict_frames(engine: Engine, clips: Sequence[Clip], window: Window) -> pd.DataFrame:
    """A row for each clip, of arrays with a value for each frame."""
    rows = []
    for clip in track(clips, "Locating", len(clips)):
        prediction = engine.predict(Clip(clip.audio), window)
        rows.append(
            {
                "labels": clip.frames["labels"],
                "logit": prediction["frame_logits"][:, 1],
                "probability": prediction["frame_probability"],
                "boundary_logit": prediction["frame_boundary_logit"],
            }
            | _named_spans(prediction, clip.frames["labels"])
        )
    return pd.DataFrame(rows)


def _named_spans(prediction: Prediction, labels: NDArray[Any]) -> dict[str, list[int]]:
    """The class that the model gives each true span, if it names classes."""
    if "frame_class" not in prediction:
        return {}
    spans = (prediction["frame_class"][first:end] for first, end in runs(labels == 1))
    return {"named": [likeliest_class(span) for span in spans]}


def naming_accuracy(rows: pd.DataFrame, classes: Sequence[str]) -> float | None:
    """The share of true spans that were given their utterance's class."""
    spans = rows[["distortion", "named"]].explode("named").dropna()
    right = [classes[named] == code for code, named in spans.itertuples(index=False)]
    return float(np.mean(right)) if right else None


def frame_metrics(rows: pd.DataFrame) -> dict[str, dict[str, float | None]]:
    """All frames are pooled first. As in BAM, the EER ranks frames by the raw class-1 logit."""
    pooled = {
        name: np.concatenate(rows[name].tolist())
        for name in ("labels", "logit", "probability", "boundary_logit")
    }
    boundaries = np.concatenate([boundary_labels(labels) for labels in rows["labels"]])
    return {
        "frame": detection(pooled["logit"], pooled["probability"] > 0.5, pooled["labels"]),
        "boundary": detection(pooled["boundary_logit"], pooled["boundary_logit"] > 0, boundaries),
    }
