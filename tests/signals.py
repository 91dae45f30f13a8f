"""Test audio that needs no download."""

import numpy as np
import soundfile
from scipy.signal import lfilter

RATE = 16_000


def tone(hz, seconds=2.0, amplitude=0.1):
    return (amplitude * np.sin(2 * np.pi * hz * np.arange(int(seconds * RATE)) / RATE)).astype("f")


def white(seconds=2.0, seed=0, level=0.05):
    return (level * np.random.default_rng(seed).standard_normal(int(seconds * RATE))).astype("f")


def vowel(seconds=2.0, pitch=120.0, formants=(600, 1400, 2600), seed=0):
    """A steady pulse train through resonances, with a little breath."""
    count = int(seconds * RATE)
    sound = np.diff(np.floor(np.arange(count + 1) * pitch / RATE)) - pitch / RATE
    sound = sound + 0.01 * np.random.default_rng(seed).standard_normal(count)
    shaped = 0.5 * sound
    for hz in formants:
        shaped = shaped + lfilter([0.2], [1, -1.94 * np.cos(2 * np.pi * hz / RATE), 0.9409], sound)
    return (0.05 * shaped / shaped.std()).astype("f")


def babble(seconds=6.0, seed=0):
    """Syllables of changing pitch and colour, in phrases with pauses between them."""
    rng = np.random.default_rng(seed)
    parts = []
    while sum(map(len, parts)) < seconds * RATE:
        parts.append(white(rng.uniform(0.1, 0.4), rng.integers(1e6), level=1e-4))
        for _ in range(rng.integers(6, 14)):
            formants = rng.uniform((300, 1000, 2300), (800, 2100, 3400))
            syllable = vowel(rng.uniform(0.1, 0.25), rng.uniform(95, 220), formants, seed)
            parts.append(syllable * (0.2 + np.hanning(len(syllable))))
    return np.concatenate(parts)[: int(seconds * RATE)].astype("f")


def write(path, samples, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, **options)
    return path


def write_sources(folder):
    """Folders of speech (12 speakers), noise and rooms."""
    for speaker in range(12):
        for take, seconds in enumerate((3, 16)):
            samples = babble(seconds, seed=2 * speaker + take)
            write(folder / "speech" / f"s{speaker}" / f"{take}.flac", samples)
    for number in range(12):
        coloured = lfilter([0.3], [1, -0.08 * number], white(2, number))
        write(folder / "noise" / f"{number}.wav", coloured)
        response = white(0.4, number, 0.03) * np.exp(-np.arange(6400) / 900)
        response[:200], response[200] = 0, 0.5
        write(folder / "rir" / f"{number}.wav", response)
    return folder


def level_db(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=float)) + 1e-20)


def reference_signal():
    """10 s of a modulated tone in congruential noise, for which published outputs are recorded."""
    state, dither = 1, []
    for _ in range(160_000):
        state = (1664525 * state + 1013904223) % 2**32
        dither.append(0.02 * (state / 2**32 - 0.5))
    turns = 2 * np.pi * np.arange(160_000) / 16000
    return (0.1 * np.sin(440 * turns) * (0.5 + 0.5 * np.sin(3 * turns)) + dither).astype("f")
