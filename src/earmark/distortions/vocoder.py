"""A linear-prediction vocoder whose synthesis disagrees with its analysis (C12)."""

from typing import Annotated, ClassVar

import numpy as np
import scipy.fft
from numpy.typing import NDArray
from pydantic import Field
from scipy.ndimage import median_filter
from scipy.signal import lfilter

from earmark.audio.spectra import FFT_SIZE, HOP, WINDOW, istft, stft
from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.ranges import IntRange, Range, within

_PRE_EMPHASIS = [1, -0.9]
_PERIODS = np.arange(SAMPLE_RATE // 400, SAMPLE_RATE // 65)


def _autocorrelation(spectrum: NDArray[np.complex64]) -> NDArray[np.float32]:
    padded = scipy.fft.rfft(scipy.fft.irfft(spectrum), 2 * FFT_SIZE)
    return scipy.fft.irfft(np.abs(padded) ** 2)[..., :FFT_SIZE]


def _pitch(speech: Waveform) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each frame's fundamental in hertz, and how periodic it is, from 0 to 1."""
    correlation = _autocorrelation(stft(speech))
    taper = _autocorrelation(scipy.fft.rfft(WINDOW))
    strength = correlation[:, _PERIODS] / (correlation[:, :1] + 1e-12) * taper[0] / taper[_PERIODS]
    # Multiples of the period correlate as well as the period does, so shorter ones are favoured.
    best = (strength - 0.1 * np.log2(_PERIODS)).argmax(axis=1)
    return SAMPLE_RATE / median_filter(_PERIODS[best], 5), median_filter(strength.max(axis=1), 5)


def _envelope(spectrum: NDArray[np.complex64], order: int, warp: float) -> NDArray[np.complex64]:
    """Each frame's all-pole filter, with its resonances moved by the factor `warp`."""
    correlation = _autocorrelation(spectrum)[:, : order + 1].astype(np.float64)
    lags = np.arange(order)
    toeplitz = correlation[:, np.abs(lags[:, None] - lags)]
    toeplitz += np.eye(order) * (1e-4 * correlation[:, :1, None] + 1e-12)
    predictor = np.linalg.solve(toeplitz, correlation[:, 1:, None])[..., 0]
    angles = np.minimum(np.linspace(0, np.pi, spectrum.shape[1]) / warp, np.pi)
    return (1 / (1 - predictor @ np.exp(-1j * np.outer(lags + 1, angles)))).astype(np.complex64)


class VocoderMismatch(Distortion):
    """Pulses or noise through each frame's LPC filter, with the pitch and formants mis-scaled."""

    order: int
    pitch_ratio: float
    formant_ratio: float
    voicing_threshold: float
    costly: ClassVar[bool] = True

    class Prior(Schema):
        order: Annotated[IntRange, within(2, 40)]
        pitch_ratio: Annotated[Range, within(0.25, 4)]
        formant_ratio: list[Annotated[Range, within(0.5, 2)]] = Field(min_length=1)
        voicing_threshold: Annotated[Range, within(0, 1)]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        length = len(speech)
        hz, periodicity = _pitch(speech)
        frame = (np.arange(length) + FFT_SIZE // 2 - HOP // 2) // HOP
        cycles_per_sample = hz[frame] * self.pitch_ratio / SAMPLE_RATE
        pulses = np.diff(np.floor(np.cumsum(cycles_per_sample)), prepend=0) - cycles_per_sample
        excitation = np.where(
            periodicity[frame] > self.voicing_threshold,
            pulses / np.sqrt(cycles_per_sample),
            scene.rng.standard_normal(length),
        )
        target = stft(lfilter(_PRE_EMPHASIS, 1, speech).astype(np.float32))
        envelope = _envelope(target, self.order, self.formant_ratio)
        made = stft(excitation.astype(np.float32)) * envelope
        gain = np.linalg.norm(target, axis=1) / (np.linalg.norm(made, axis=1) + 1e-9)
        return lfilter([1], _PRE_EMPHASIS, istft(made * gain[:, None], length)).astype(np.float32)
