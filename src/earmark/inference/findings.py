"""A localizer's frames, read as damaged spans."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.audio.frames import FRAME_SAMPLES, runs
from earmark.audio.units import SAMPLE_RATE, Seconds

UNCLASSIFIED = "unclassified"
"""BAM says that a frame is damaged, but not how."""


def likeliest_class(probabilities: NDArray[np.float32]) -> int:
    """Of a span, from its frames x classes."""
    return int(probabilities.sum(axis=0).argmax())


class Damage(NamedTuple):
    start: Seconds
    end: Seconds
    confidence: float
    """The mean probability of its frames."""
    code: str = UNCLASSIFIED
    title: str = "distorted"
    mos: float | None = None


@dataclass(frozen=True)
class Findings:
    num_samples: int
    probability: NDArray[np.float32]
    threshold: float
    mos: NDArray[np.float32] | None = None
    """For each frame, as `probability` is."""
    class_probability: NDArray[np.float32] | None = None
    classes: Mapping[str, str] = field(default_factory=dict)
    """The code and title of each column of `class_probability`."""

    @property
    def distorted(self) -> NDArray[np.bool_]:
        return self.probability > self.threshold

    @property
    def edges(self) -> NDArray[np.float64]:
        """In seconds: each frame's start, and then the clip's end."""
        starts = np.arange(0, self.num_samples, FRAME_SAMPLES)
        return np.append(starts, self.num_samples) / SAMPLE_RATE

    def spans(self) -> list[Damage]:
        edges, classes, found = self.edges.tolist(), list(self.classes.items()), []
        for first, end in runs(self.distorted):
            span = Damage(edges[first], edges[end], float(self.probability[first:end].mean()))
            if self.class_probability is not None:
                code, title = classes[likeliest_class(self.class_probability[first:end])]
                span = span._replace(code=code, title=title)
            if self.mos is not None:
                span = span._replace(mos=float(self.mos[first:end].mean()))
            found.append(span)
        return found
