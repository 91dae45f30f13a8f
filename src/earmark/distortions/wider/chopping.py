"""Choppy audio, as from a buffer that keeps running dry."""

from typing import Annotated, Literal

import numpy as np

from earmark.audio.editing import blend, fit
from earmark.audio.units import SAMPLE_RATE, Waveform, to_samples
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.ranges import Range, Weights, within

type Fill = Literal["zeros", "repeat", "skip"]


class Chop(Distortion):
    """About `per_second` times a second, `gap_ms` are muted, repeated or skipped."""

    per_second: float
    gap_ms: float
    fill: Fill

    class Prior(Schema):
        per_second: Annotated[Range, within(0.5, 10)]
        gap_ms: Annotated[Range, within(5, 80)]
        fill: Weights[Fill]

    def context(self, span_length: int) -> tuple[int, int]:
        skipped = self.per_second * self.gap_ms / 1000 if self.fill == "skip" else 0
        return to_samples(0.1), to_samples(0.1) + round(span_length * skipped / (1 - skipped))

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        gap, period = to_samples(self.gap_ms / 1000), round(SAMPLE_RATE / self.per_second)
        starts = np.arange(scene.span.start, len(speech) - period, period)
        starts[1:] += scene.rng.integers((period - gap) // 2 + 1, size=len(starts[1:]))
        if self.fill == "skip":
            return fit(np.delete(speech, (starts[:, None] + np.arange(gap)).ravel()), len(speech))
        fade = int(scene.rng.choice((0, gap // 5)))
        for start in starts:
            filling = speech[start - gap : start] * (self.fill == "repeat")
            speech[start : start + gap] = blend(speech[start : start + gap], filling, fade)
        return speech
