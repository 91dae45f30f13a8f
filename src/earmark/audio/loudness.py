"""Loudness after ITU-R BS.1770."""

import numpy as np
from pyloudnorm import IIRfilter
from scipy.signal import sosfilt

from earmark.audio.units import SAMPLE_RATE, Waveform, rms

_K_WEIGHTING = np.array(
    [
        [*stage.b, *stage.a]
        for stage in (
            IIRfilter(4.0, 1 / np.sqrt(2), 1500.0, SAMPLE_RATE, "high_shelf"),
            IIRfilter(0.0, 0.5, 38.0, SAMPLE_RATE, "high_pass"),
        )
    ]
)
_STEP = SAMPLE_RATE // 10
_STEPS_PER_BLOCK = 4
_OFFSET_DB = -0.691


def weighted_rms(waveform: Waveform) -> float:
    """The K-weighted level without gates, which also suits very short spans."""
    return rms(sosfilt(_K_WEIGHTING, waveform))


def integrated_lufs(waveform: Waveform) -> float:
    """pyloudnorm's measure of at least 0.4 s, without its loop over blocks.

    The absolute gate is left out: the result is used to set the level, whatever it was before.
    """
    steps = sosfilt(_K_WEIGHTING, waveform)[: len(waveform) // _STEP * _STEP].reshape(-1, _STEP)
    energy = np.einsum("ts,ts->t", steps, steps) / (_STEP * _STEPS_PER_BLOCK)
    blocks = np.convolve(energy, np.ones(_STEPS_PER_BLOCK), "valid")
    return float(_OFFSET_DB + 10 * np.log10(blocks[blocks >= blocks.mean() / 10].mean() + 1e-20))
