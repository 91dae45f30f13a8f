"""The sample rate and the units of audio."""

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000

type Waveform = NDArray[np.float32]
type Seconds = float
type Span = tuple[int, int]
"""A start and an exclusive end, in samples."""


def to_samples(seconds: Seconds) -> int:
    return round(seconds * SAMPLE_RATE)


def db_to_gain(db: float) -> float:
    return float(10 ** (db / 20))


def rms(waveform: Waveform) -> float:
    return float(np.sqrt(np.mean(np.square(waveform), dtype=np.float64)))


def to_pcm16(waveform: Waveform) -> NDArray[np.int16]:
    return np.clip(np.rint(waveform * 32768), -32768, 32767).astype(np.int16)
