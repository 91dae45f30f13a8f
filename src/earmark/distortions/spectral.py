"""Damage done to the short-time spectrum (C7, C10, C11)."""

from functools import cache
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter

from earmark.audio.spectra import FFT_SIZE, HOP, istft, mel_filters, stft
from earmark.audio.units import SAMPLE_RATE, Waveform, to_samples
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.ranges import IntRange, Range, within


def _random_phase(
    shape: tuple[int, ...], strength: float, rng: np.random.Generator
) -> NDArray[np.complexfloating]:
    angle = (2 * rng.random(shape, np.float32) - 1) * np.float32(strength * np.pi)
    return np.cos(angle) + 1j * np.sin(angle)


def _with_magnitude(
    spectrum: NDArray[np.complex64], magnitude: NDArray[np.float32]
) -> NDArray[np.complex64]:
    return spectrum * (magnitude / (np.abs(spectrum) + 1e-12))


class Spectral(Distortion):
    costly: ClassVar[bool] = True

    def frame_size(self) -> int:
        return FFT_SIZE


class PhaseRandomization(Spectral):
    """Each bin's phase is turned by up to `strength` times 180 degrees, either way."""

    strength: float

    class Prior(Schema):
        strength: Annotated[Range, within(0, 1)]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        spectrum = stft(speech, self.frame_size())
        turn = _random_phase(spectrum.shape, self.strength, scene.rng)
        return istft(spectrum * turn, len(speech))


class SpectralSmoothing(Spectral):
    """The magnitude is averaged over a box in time and frequency. The phase is kept."""

    width_ms: float
    width_hz: float

    class Prior(Schema):
        width_ms: Annotated[Range, within(0, 200)]
        width_hz: Annotated[Range, within(0, 4000)]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        size = self.frame_size()
        spectrum, hop = stft(speech, size), HOP * size // FFT_SIZE
        widths = to_samples(self.width_ms / 1000) / hop, self.width_hz / (SAMPLE_RATE / size)
        box = [int(width // 2) * 2 + 1 for width in widths]  # Odd, so that nothing shifts.
        return istft(_with_magnitude(spectrum, uniform_filter(np.abs(spectrum), box)), len(speech))


@cache
def _mel_and_inverse(bands: int, size: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    filters = mel_filters(bands, size).T
    return filters, np.linalg.pinv(filters).astype(np.float32)


class MelReconstruction(Spectral):
    """Speech rebuilt from its mel spectrogram alone, with the phase found by Griffin-Lim."""

    bands: int
    iterations: int

    class Prior(Schema):
        bands: Annotated[IntRange, within(8, 128)]
        iterations: Annotated[IntRange, within(0, 200)]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        size = self.frame_size()
        to_mel, from_mel = _mel_and_inverse(self.bands, size)
        magnitude = (np.abs(stft(speech, size)) @ to_mel @ from_mel).clip(0)
        rebuilt = istft(magnitude * _random_phase(magnitude.shape, 1, scene.rng), len(speech))
        for _ in range(self.iterations):
            rebuilt = istft(_with_magnitude(stft(rebuilt, size), magnitude), len(speech))
        return rebuilt
