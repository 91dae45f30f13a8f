"""The channel of a healthy call."""

import numpy as np
from pydantic import Field

from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.schema import Schema
from earmark.distortions.base import Scene
from earmark.distortions.codecs import Codec
from earmark.distortions.ranges import Range, Weight, choose, draw_value
from earmark.distortions.transcoding import FORMATS, resample
from earmark.distortions.wider.circuits import CausalBandLimit
from earmark.synthesis.fresh.recordings import Share

_NARROW = 8000


class Line(Codec):
    weight: Weight = 1

    @property
    def is_narrow(self) -> bool:
        return FORMATS[self.codec].rate < SAMPLE_RATE


class Calls(Schema):
    share: Share = 0.16
    lines: list[Line] = Field(
        [
            Line(codec="g711", kbps=64, weight=4),
            Line(codec="g711a", kbps=64, weight=2),
            Line(codec="g722", kbps=64),
            Line(codec="g726", kbps=32, weight=0.5),
            Line(codec="gsm", kbps=13),
            Line(codec="opus", kbps=12),
            Line(codec="opus", kbps=16),
            Line(codec="opus", kbps=20),
        ],
        min_length=1,
    )
    handset_share: Share = 0.6
    low_hz: Range = (40, 350)
    high_hz: Range = (3300, 4600)
    """The two edges of the handset on a narrow line."""

    def draw(self, rng: np.random.Generator) -> Line | None:
        if rng.random() >= self.share:
            return None
        return self.lines[choose({at: line.weight for at, line in enumerate(self.lines)}, rng)]

    def handset(self, speech: Waveform, scene: Scene) -> Waveform:
        if scene.rng.random() >= self.handset_share:
            return resample(resample(speech, SAMPLE_RATE, _NARROW), _NARROW, SAMPLE_RATE)
        low, high = draw_value(self.low_hz, scene.rng), draw_value(self.high_hz, scene.rng)
        order = int(scene.rng.integers(3, 9))
        return CausalBandLimit(low_hz=low, high_hz=high, order=order).apply(speech, scene)
