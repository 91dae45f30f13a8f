"""Stand-in audio, which needs no download."""

from collections.abc import Iterable

import numpy as np
from scipy.signal import lfilter

from earmark.audio.units import SAMPLE_RATE, Waveform, to_samples


def white(seconds: float = 2.0, seed: int = 0, level: float = 0.05) -> Waveform:
    noise = np.random.default_rng(seed).standard_normal(int(seconds * SAMPLE_RATE))
    return (level * noise).astype(np.float32)


def coloured(seconds: float, seed: int, pole: float) -> Waveform:
    return lfilter([0.3], [1, -pole], white(seconds, seed))


def response(seed: int) -> Waveform:
    """Of a room: the direct sound, then a decaying tail."""
    tail = white(0.4, seed, 0.03) * np.exp(-np.arange(to_samples(0.4)) / 900)
    tail[:200], tail[200] = 0, 0.5
    return tail


def vowel(
    seconds: float = 2.0,
    pitch: float = 120.0,
    formants: Iterable[float] = (600, 1400, 2600),
    seed: int = 0,
) -> Waveform:
    """A steady pulse train through resonances, with a little breath."""
    count = int(seconds * SAMPLE_RATE)
    sound = np.diff(np.floor(np.arange(count + 1) * pitch / SAMPLE_RATE)) - pitch / SAMPLE_RATE
    sound = sound + 0.01 * np.random.default_rng(seed).standard_normal(count)
    shaped = 0.5 * sound
    for hz in formants:
        poles = [1, -1.94 * np.cos(2 * np.pi * hz / SAMPLE_RATE), 0.9409]
        shaped = shaped + lfilter([0.2], poles, sound)
    return (0.05 * shaped / shaped.std()).astype(np.float32)


def babble(seconds: float = 6.0, seed: int = 0) -> Waveform:
    """Syllables of changing pitch and colour, in phrases with pauses between them."""
    rng = np.random.default_rng(seed)
    parts: list[Waveform] = []
    while sum(map(len, parts)) < seconds * SAMPLE_RATE:
        parts.append(white(rng.uniform(0.1, 0.4), int(rng.integers(10**6)), level=1e-4))
        for _ in range(rng.integers(6, 14)):
            formants = np.asarray(rng.uniform((300, 1000, 2300), (800, 2100, 3400)))
            syllable = vowel(rng.uniform(0.1, 0.25), rng.uniform(95, 220), formants, seed)
            parts.append((syllable * (0.2 + np.hanning(len(syllable)))).astype(np.float32))
    return np.concatenate(parts)[: int(seconds * SAMPLE_RATE)]
