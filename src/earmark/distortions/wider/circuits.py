"""Damage as simple hardware does it: saturation, few bits, filters with delay, held samples."""

from typing import Annotated, Literal

import numpy as np
from scipy.signal import butter, sosfilt

from earmark.audio.units import SAMPLE_RATE, Waveform, db_to_gain
from earmark.core.schema import Schema
from earmark.distortions.bandwidth import BandLimit, Filtering
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.ranges import IntRange, Range, Weights, within


class Overdrive(Distortion):
    """Clipping, hard or through tanh, at `limit_db` from the span's peak."""

    limit_db: float
    knee: Literal["hard", "soft"]

    class Prior(Schema):
        limit_db: Annotated[Range, within(-60, 0)]
        knee: Weights[Literal["hard", "soft"]]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        limit = float(np.abs(speech[scene.span]).max()) * db_to_gain(self.limit_db) + 1e-9
        if self.knee == "hard":
            return speech.clip(-limit, limit)
        return (limit * np.tanh(speech / limit)).astype(np.float32, copy=False)


class FewBits(Distortion):
    """Mu-law quantization, up to the span's peak. A small `mu` makes the steps even."""

    bits: int
    mu: float

    class Prior(Schema):
        bits: Annotated[IntRange, within(2, 12)]
        mu: list[Annotated[Range, within(0.01, 1000)]]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        peak, steps = float(np.abs(speech[scene.span]).max()) + 1e-9, 2 ** (self.bits - 1)
        step = float(np.log1p(self.mu)) / steps
        codes = np.rint(np.log1p(np.abs(speech) * (self.mu / peak)) / step)
        return np.sign(speech) * np.expm1(codes * step) * (peak / self.mu)


class CrudeResampling(Distortion):
    """Down and up again with no filter, by holding each sample or joining them with lines."""

    rate_hz: int
    between: Literal["hold", "line"]

    class Prior(Schema):
        rate_hz: Annotated[IntRange, within(1000, 15_999)]
        between: Weights[Literal["hold", "line"]]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        times, step = np.arange(len(speech)), SAMPLE_RATE / self.rate_hz
        taken = np.arange(0, len(speech), step)
        wanted = times // step * step if self.between == "hold" else times
        return np.interp(wanted, taken, np.interp(taken, times, speech)).astype(np.float32)


class CausalFiltering(Filtering):
    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        edges = [min(hz, 7900) for hz in (self.low_hz, self.high_hz) if hz]
        shape = "bandstop" if len(edges) == 2 else "highpass" if self.low_hz else "lowpass"
        return _causal(speech, self.order, edges, shape)


class CausalBandLimit(BandLimit):
    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        return _causal(speech, self.order, [self.low_hz, self.high_hz], "bandpass")


def _causal(speech: Waveform, order: int, edges: list[float], shape: str) -> Waveform:
    sections = butter(order, np.squeeze(edges), shape, fs=SAMPLE_RATE, output="sos")
    return sosfilt(sections, speech).astype(np.float32)
