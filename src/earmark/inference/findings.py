"""A localizer's frames, read as damaged spans."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.audio.frames import FRAME_SAMPLES, runs
from earmark.audio.units import SAMPLE_RATE, Seconds


class Damage(NamedTuple):
    start: Seconds
    end: Seconds
    confidence: float
    """The mean probability of its frames."""


@dataclass(frozen=True)
class Findings:
    num_samples: int
    probability: NDArray[np.float32]
    threshold: float
    mos: NDArray[np.float32] | None = None
    """For each frame, as `probability` is."""

    @property
    def distorted(self) -> NDArray[np.bool_]:
        return self.probability > self.threshold

    @property
    def edges(self) -> NDArray[np.float64]:
        """In seconds: each frame's start, and then the clip's end."""
        starts = np.arange(0, self.num_samples, FRAME_SAMPLES)
        return np.append(starts, self.num_samples) / SAMPLE_RATE

    def spans(self) -> list[Damage]:
        edges = self.edges.tolist()
        return [
            Damage(edges[first], edges[end], float(self.probability[first:end].mean()))
            for first, end in runs(self.distorted)
        ]
