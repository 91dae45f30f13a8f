"""Noise that stands in for recordings: coloured, fluctuating, humming or knocking."""

from pathlib import Path

import numpy as np

from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.seeds import generator
from earmark.corpora.generating import GeneratorSettings, write_corpus
from earmark.corpora.manifest import Corpus, CorpusInfo

Settings = GeneratorSettings
_TIME = np.arange(6 * SAMPLE_RATE) / SAMPLE_RATE


def _noise(rng: np.random.Generator) -> Waveform:
    hz = np.fft.rfftfreq(len(_TIME), 1 / SAMPLE_RATE).clip(30)
    shape_db = np.interp(
        np.log(hz), np.linspace(np.log(30), np.log(8000), 10), rng.normal(0, 7, 10)
    )
    spectrum = np.fft.rfft(rng.standard_normal(len(_TIME))) * 10 ** (shape_db / 20)
    noise = np.fft.irfft(spectrum * hz ** -rng.uniform(0, 0.8))
    noise /= noise.std()
    match rng.integers(3):
        case 0:
            noise *= np.interp(_TIME, np.linspace(0, _TIME[-1], 24), rng.lognormal(0, 0.6, 24))
        case 1:
            pitch = rng.uniform(50, 400)
            for harmonic in range(1, 12):
                noise += rng.uniform(0, 4) / harmonic * np.sin(2 * np.pi * pitch * harmonic * _TIME)
        case 2:
            noise *= 0.1 + np.exp(-(_TIME % rng.uniform(0.08, 0.4)) * rng.uniform(15, 60))
    return noise.astype(np.float32)


def generate(settings: Settings, folder: Path) -> Corpus:
    info = CorpusInfo(
        title="generated noise", folder=folder.as_posix(), licence="CC0", restricted=False
    )
    made = ((None, _noise(generator(settings.seed, "noise", n))) for n in range(settings.count))
    return write_corpus(info, made, settings.count)
