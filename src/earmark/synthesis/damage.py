"""How much a span has changed, to tell damage from none."""

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from earmark.audio.spectra import FFT_SIZE, WINDOW
from earmark.audio.units import Waveform, db_to_gain

_BANDS = 16
_FLOOR_DB = -45


def _band_levels_db(waveform: Waveform, floor: float) -> NDArray[np.float32]:
    frames = waveform[: len(waveform) // FFT_SIZE * FFT_SIZE].reshape(-1, FFT_SIZE)
    power = np.abs(scipy.fft.rfft(frames * WINDOW)[:, 1:]) ** 2 / (WINDOW @ WINDOW)
    return 10 * np.log10(power.reshape(len(frames), _BANDS, -1).mean(axis=2) + floor**2)


def level_changes_db(dry: Waveform, wet: Waveform, speech_rms: float) -> NDArray[np.float32]:
    """The change in level of each cell of 32 ms by 500 Hz.

    Both signals are heard against white noise 45 dB under the speech, so that a change in
    near-silence counts for nothing.
    """
    floor = speech_rms * db_to_gain(_FLOOR_DB)
    return _band_levels_db(wet, floor) - _band_levels_db(dry, floor)


def damage_db(dry: Waveform, wet: Waveform, speech_rms: float) -> float:
    """The RMS of those changes."""
    return float(np.sqrt(np.mean(level_changes_db(dry, wet, speech_rms) ** 2)))
