"""Voice activity by frame energy, as in the DAMOS paper."""

import numpy as np
from pydantic import Field

from earmark.audio.frames import runs
from earmark.audio.units import Span, Waveform, to_samples
from earmark.core.schema import Schema


class Vad(Schema):
    frame_ms: float = Field(16, ge=1, le=100)
    shift_ms: float = Field(8, ge=1, le=100)
    below_peak_db: float = Field(40, gt=0)
    contract_ms: float = Field(20, ge=0)
    min_seconds: float = Field(0.3, ge=0)

    def regions(self, waveform: Waveform) -> list[Span]:
        """The stretches whose frames are all within `below_peak_db` of the loudest frame."""
        frame, shift = to_samples(self.frame_ms / 1000), to_samples(self.shift_ms / 1000)
        if len(waveform) < frame:
            return []
        frames = np.lib.stride_tricks.sliding_window_view(waveform, frame)[::shift]
        energy = np.einsum("ts,ts->t", frames, frames)
        active = (energy > 0) & (energy >= energy.max() * 10 ** (-self.below_peak_db / 10))
        margin = to_samples(self.contract_ms / 1000)
        found = [(a * shift + margin, (b - 1) * shift + frame - margin) for a, b in runs(active)]
        return [(a, b) for a, b in found if b - a > to_samples(self.min_seconds)]
