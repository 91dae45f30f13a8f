"""A localizer's verdict on every frame of a set, and how good it is."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from earmark.audio.frames import boundary_labels
from earmark.core.progress import track
from earmark.inference.engine import Engine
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
        )
    return pd.DataFrame(rows)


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
