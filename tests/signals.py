"""Test audio that needs no download."""

import numpy as np
import soundfile

from earmark.rehearsal.sounds import babble, coloured, response
from earmark.rehearsal.sounds import vowel as vowel
from earmark.rehearsal.sounds import white as white

RATE = 16_000


def tone(hz, seconds=2.0, amplitude=0.1):
    return (amplitude * np.sin(2 * np.pi * hz * np.arange(int(seconds * RATE)) / RATE)).astype("f")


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
        write(folder / "noise" / f"{number}.wav", coloured(2, number, 0.08 * number))
        write(folder / "rir" / f"{number}.wav", response(number))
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
