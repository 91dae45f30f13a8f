"""An example of a class of your own. docs/extending.md shows how the priors name it."""

from typing import ClassVar

import numpy as np

from earmark.audio.units import SAMPLE_RATE, Waveform, db_to_gain
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.ranges import Range


class Hum(Distortion):
    """A sawtooth at the mains frequency. At snr_db = 20 its level is a tenth of the speech's."""

    hz: float
    snr_db: float
    keeps_loudness: ClassVar[bool] = False

    class Prior(Schema):
        hz: Range = (50, 60)
        snr_db: Range = (5, 20)

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        saw = np.arange(len(speech)) * self.hz / SAMPLE_RATE % 1 - 0.5
        return speech + saw / saw.std() * scene.speech_rms * db_to_gain(-self.snr_db)
