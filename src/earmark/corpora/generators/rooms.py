"""Responses of box-shaped rooms, simulated with image sources."""

from pathlib import Path

import numpy as np

from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.seeds import generator
from earmark.corpora.generating import GeneratorSettings, write_corpus
from earmark.corpora.manifest import Corpus, CorpusInfo

Settings = GeneratorSettings
_MAX_REFLECTIONS = 50


def _response(rng: np.random.Generator) -> Waveform:
    import pyroomacoustics

    metres = rng.uniform((5, 4, 3), (14, 10, 5))
    absorption, reflections = pyroomacoustics.inverse_sabine(rng.uniform(0.3, 1.0), metres)
    room = pyroomacoustics.ShoeBox(
        metres,
        fs=SAMPLE_RATE,
        materials=pyroomacoustics.Material(absorption),
        max_order=min(reflections, _MAX_REFLECTIONS),
    )
    room.add_source(metres * rng.uniform(0.1, 0.4, 3))
    room.add_microphone(metres * rng.uniform(0.5, 0.9, 3))
    pyroomacoustics.constants.set("num_threads", 1)  # Its sums depend on the thread count.
    room.compute_rir()
    return room.rir[0][0].astype(np.float32)


def generate(settings: Settings, folder: Path) -> Corpus:
    info = CorpusInfo(
        title="simulated rooms", folder=folder.as_posix(), licence="CC0", restricted=False
    )
    made = ((None, _response(generator(settings.seed, "room", n))) for n in range(settings.count))
    return write_corpus(info, made, settings.count)
