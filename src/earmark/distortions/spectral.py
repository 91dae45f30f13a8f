"""Damage done to the short-time spectrum (C7, C10, C11)."""

from functools import cache
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter

from earmark.audio.spectra import FFT_SIZE, FREQUENCIES, HOP, istft, mel_filters, stft
from earmark.audio.units import Waveform, to_samples
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.ranges import IntRange, Range, within


def _random_phase(
    shape: tuple[int, ...], strength: float, rng: np.random.Generator
) -> NDArray[np.complex64]:
    angle = (2 * rng.random(shape, np.float32) - 1) * np.float32(strength * np.pi)
    return np.cos(angle) + 1j * np.sin(angle)


def _with_magnitude(
    spectrum: NDArray[np.complex64], magnitude: NDArray[np.float32]
) -> NDArray[np.complex64]:
    return spectrum * (magnitude / (np.abs(spectrum) + 1e-12))


class PhaseRandomization(Distortion):
    """Each bin's phase is turned by up to `strength` times 180 degrees, either way."""

    strength: float
    costly: ClassVar[bool] = True

    class Prior(Schema):
        strength: Annotated[Range, within(0, 1)]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        spectrum = stft(speech)
        turn = _random_phase(spectrum.shape, self.strength, scene.rng)
        return istft(spectrum * turn, len(speech))


class SpectralSmoothing(Distortion):
    """The magnitude is averaged over a box in time and frequency. The phase is kept."""

    width_ms: float
    width_hz: float
    costly: ClassVar[bool] = True

    class Prior(Schema):
        width_ms: Annotated[Range, within(0, 200)]
        width_hz: Annotated[Range, within(0, 4000)]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        spectrum = stft(speech)
        widths = to_samples(self.width_ms / 1000) / HOP, self.width_hz / FREQUENCIES[1]
        box = [int(width // 2) * 2 + 1 for width in widths]  # Odd, so that nothing shifts.
        return istft(_with_magnitude(spectrum, uniform_filter(np.abs(spectrum), box)), len(speech))


@cache
def _mel_and_inverse(bands: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    filters = mel_filters(bands, FFT_SIZE).T
    return filters, np.linalg.pinv(filters).astype(np.float32)


class MelReconstruction(Distortion):
    """Speech rebuilt from its mel spectrogram alone, with the phase found by Griffin-Lim."""

    bands: int
    iterations: int
    costly: ClassVar[bool] = True

    class Prior(Schema):
        bands: Annotated[IntRange, within(8, 128)]
        iterations: Annotated[IntRange, within(0, 200)]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        to_mel, from_mel = _mel_and_inverse(self.bands)
        magnitude = (np.abs(stft(speech)) @ to_mel @ from_mel).clip(0)
        rebuilt = istft(magnitude * _random_phase(magnitude.shape, 1, scene.rng), len(speech))
        for _ in range(self.iterations):
            rebuilt = istft(_with_magnitude(stft(rebuilt), magnitude), len(speech))
        return rebuilt
