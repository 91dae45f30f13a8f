"""Changed tempo and pitch (C8, C9), through Rubber Band."""

from typing import Annotated, ClassVar

import numpy as np
import pedalboard
from pydantic import Field

from earmark.audio.editing import fit
from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.ranges import Range, within
from earmark.distortions.transcoding import resample


class Stretching(Distortion):
    costly: ClassVar[bool] = True

    def stretch(self, speech: Waveform, rate: float) -> Waveform:
        return pedalboard.time_stretch(speech[None], SAMPLE_RATE, rate, high_quality=False)[0]


class TimeStretch(Stretching):
    """The span plays at `rate` from its own start and keeps its length, so nothing later moves.

    At rate 1.5, a span of 2 s plays the 3 s of speech that begin with it.
    """

    rate: float

    class Prior(Schema):
        rate: list[Annotated[Range, within(0.25, 4)]] = Field(min_length=1)

    def context(self, span_length: int) -> tuple[int, int]:
        before, after = super().context(span_length)
        return before, after + round(span_length * max(self.rate - 1, 0))

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        lead = scene.span.start - round(scene.span.start / self.rate)
        stretched = self.stretch(speech, self.rate)
        return fit(
            np.concatenate([speech[: max(lead, 0)], stretched[max(-lead, 0) :]]), len(speech)
        )


class PitchShift(Stretching):
    """Every frequency times 2^(semitones/12), at the same tempo."""

    semitones: float

    class Prior(Schema):
        semitones: list[Annotated[Range, within(-24, 24)]] = Field(min_length=1)

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        ratio = 2 ** (self.semitones / 12)
        shifted = resample(self.stretch(speech, 1 / ratio), SAMPLE_RATE * ratio, SAMPLE_RATE)
        return fit(shifted, len(speech))
