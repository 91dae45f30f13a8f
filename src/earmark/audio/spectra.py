"""Short-time spectra in NumPy, for code that must not pay for importing torch."""

from functools import cache

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from earmark.audio.units import SAMPLE_RATE, Waveform


@cache
def _hann(size: int) -> Waveform:
    return np.hanning(size + 1)[:-1].astype(np.float32)


FFT_SIZE = 512
HOP = 128
_OVERLAP = FFT_SIZE // HOP
WINDOW = _hann(FFT_SIZE)


def stft(waveform: Waveform, size: int = FFT_SIZE) -> NDArray[np.complex64]:
    """Frames x bins. The padding puts every sample under the same number of windows."""
    hop = size // _OVERLAP
    padded = np.pad(waveform, (size - hop, size - 1))
    frames = np.lib.stride_tricks.sliding_window_view(padded, size)[::hop]
    return np.asarray(scipy.fft.rfft(frames * _hann(size)))


def istft(spectrum: NDArray[np.complex64], length: int) -> Waveform:
    size = 2 * (spectrum.shape[1] - 1)
    hop, window = size // _OVERLAP, _hann(size)
    frames = scipy.fft.irfft(spectrum) * (window * (hop / (window @ window)))
    parts = frames.reshape(len(frames), _OVERLAP, hop)
    summed = np.zeros((len(frames) + _OVERLAP - 1, hop), np.float32)
    for part in range(_OVERLAP):
        summed[part : part + len(frames)] += parts[:, part]
    return summed.ravel()[size - hop :][:length]


def mel_filters(bands: int, fft_size: int) -> NDArray[np.float32]:
    """Bands x bins: Slaney's scale over 0 to 8 kHz, each triangle with unit area."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2 / 1000) / log_step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(log_step * (mels - 15)))[:, None]
    low, centre, high = edges[:-2], edges[1:-1], edges[2:]
    hz = np.fft.rfftfreq(fft_size, 1 / SAMPLE_RATE)
    triangles = np.minimum((hz - low) / (centre - low), (high - hz) / (high - centre))
    return np.asarray(np.maximum(triangles, 0) * 2 / (high - low), np.float32)
