"""Lost frequencies (A4, C4, C5). The filters have no delay."""

from typing import Annotated, Any, Literal, Self

import numpy as np
import scipy.fft
from numpy.typing import NDArray
from pydantic import Field, model_validator

from earmark.audio.editing import fit
from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Library, Scene
from earmark.distortions.ranges import IntRange, Range, Weights, choose, draw_value, within
from earmark.distortions.transcoding import resample

type Frequency = Annotated[Range, within(20, 7900)]
type Shape = Literal["low_pass", "high_pass", "band_stop"]


def _butterworth(
    speech: Waveform, low_hz: float | None, high_hz: float | None, order: int, stop: bool = False
) -> Waveform:
    """Pass, or stop, the band between the two edges, which lie 3 dB down."""
    size = scipy.fft.next_fast_len(len(speech), real=True)
    hz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE).clip(1e-3)

    def below(edge: float) -> NDArray[np.floating]:
        return 1 / (1 + (hz / edge) ** (2 * order))

    over_low = 1 - below(low_hz) if low_hz else 1.0
    under_high = below(high_hz) if high_hz else 1.0
    power = (1 - over_low) + (1 - under_high) if stop else over_low * under_high
    spectrum = scipy.fft.rfft(speech, size) * np.sqrt(power, dtype=np.float32)
    return scipy.fft.irfft(spectrum, size)[: len(speech)]


class Resampling(Distortion):
    """Down to `rate_hz` and back. Without the filter, what lay above half that rate folds down."""

    rate_hz: int
    anti_alias: bool

    class Prior(Schema):
        rate_hz: Annotated[IntRange, within(1000, 15_999)]
        anti_alias_share: float = Field(ge=0, le=1)

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        anti_alias = rng.random() < prior.anti_alias_share
        return cls(rate_hz=draw_value(prior.rate_hz, rng), anti_alias=anti_alias)

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        if self.anti_alias:
            reduced = resample(speech, SAMPLE_RATE, self.rate_hz)
        else:
            positions = np.arange(0, len(speech), SAMPLE_RATE / self.rate_hz)
            reduced = np.interp(positions, np.arange(len(speech)), speech).astype(np.float32)
        return fit(resample(reduced, self.rate_hz, SAMPLE_RATE), len(speech))


class Filtering(Distortion):
    """A low-pass at `high_hz`, a high-pass at `low_hz`, or a stop band between the two."""

    low_hz: float | None
    high_hz: float | None
    order: int

    class Prior(Schema):
        shape: Weights[Shape]
        low_pass_hz: Frequency
        high_pass_hz: Frequency
        stop_from_hz: Frequency
        stop_octaves: Annotated[Range, within(0.1, 6)]
        order: Annotated[IntRange, within(1, 16)]

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        low = high = None
        match choose(prior.shape, rng):
            case "low_pass":
                high = draw_value(prior.low_pass_hz, rng)
            case "high_pass":
                low = draw_value(prior.high_pass_hz, rng)
            case "band_stop":
                low = draw_value(prior.stop_from_hz, rng)
                high = round(low * 2 ** draw_value(prior.stop_octaves, rng), 4)
        return cls(low_hz=low, high_hz=high, order=draw_value(prior.order, rng))

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        stop = self.low_hz is not None and self.high_hz is not None
        return _butterworth(speech, self.low_hz, self.high_hz, self.order, stop)


class BandLimit(Distortion):
    """Only the band from `low_hz` to `high_hz`, as on a telephone line."""

    low_hz: float
    high_hz: float
    order: int

    class Prior(Schema):
        low_hz: Frequency
        high_hz: Frequency
        order: Annotated[IntRange, within(1, 16)]

        @model_validator(mode="after")
        def _check_band(self) -> Self:
            if self.low_hz[1] >= self.high_hz[0]:
                raise ValueError("low_hz must lie wholly below high_hz")
            return self

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        return _butterworth(speech, self.low_hz, self.high_hz, self.order)
