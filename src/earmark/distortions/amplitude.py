"""Damage done sample by sample (C1 to C3)."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from earmark.audio.units import Waveform, db_to_gain
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.ranges import Range, within


class Mnru(Distortion):
    """Speech-modulated noise (ITU-T P.810). At q_db = 20 its level is a tenth of the speech's."""

    q_db: float

    class Prior(Schema):
        q_db: Annotated[Range, within(-10, 60)]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        noise = scene.rng.standard_normal(len(speech), np.float32)
        return speech * (1 + db_to_gain(-self.q_db) * noise)


class Clipping(Distortion):
    """Hard clipping at the level that `clipped_share` of the span's samples exceed."""

    clipped_share: float

    class Prior(Schema):
        clipped_share: Annotated[Range, within(0, 0.95)]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        limit = float(np.quantile(np.abs(speech[scene.span]), 1 - self.clipped_share))
        return speech.clip(-limit, limit)


class Gain(Distortion):
    """A step in level."""

    gain_db: float
    keeps_loudness: ClassVar[bool] = False

    class Prior(Schema):
        gain_db: list[Annotated[Range, within(-80, 30)]] = Field(min_length=1)

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        return speech * db_to_gain(self.gain_db)
