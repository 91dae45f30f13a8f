"""A smooth, random colouring, as from an unknown microphone."""

import numpy as np
import scipy.fft
from scipy.signal import oaconvolve

from earmark.audio.units import SAMPLE_RATE, Waveform

_TAPS = 256
_BANDS_HZ = np.geomspace(80, SAMPLE_RATE / 2, 9)


def random_equalizer(waveform: Waveform, deviation_db: float, rng: np.random.Generator) -> Waveform:
    """A minimum-phase filter. Its gain in each of nine bands is normal, about a random tilt."""
    tilt = np.linspace(-1, 1, len(_BANDS_HZ)) * rng.normal()
    gains_db = deviation_db * (rng.standard_normal(len(_BANDS_HZ)) + tilt)
    hz = np.fft.rfftfreq(_TAPS, 1 / SAMPLE_RATE).clip(1)
    cepstrum = scipy.fft.irfft(np.interp(np.log(hz), np.log(_BANDS_HZ), gains_db) / 20 * np.log(10))
    cepstrum[1 : _TAPS // 2] *= 2
    cepstrum[_TAPS // 2 + 1 :] = 0
    response = scipy.fft.irfft(np.exp(scipy.fft.rfft(cepstrum))).astype(np.float32)
    return np.asarray(oaconvolve(waveform, response)[: len(waveform)])
