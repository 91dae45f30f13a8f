"""Other sounds over the speech: its own echo, another talker, and reshaped noise."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from earmark.audio.editing import fit
from earmark.audio.equalizing import random_equalizer
from earmark.audio.units import SAMPLE_RATE, Waveform, db_to_gain, rms, to_samples
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Library, Scene
from earmark.distortions.noise import RealNoise
from earmark.distortions.ranges import IntRange, Range, within
from earmark.distortions.reverb import Reverb
from earmark.distortions.transcoding import resample


class Echo(Distortion):
    """Delayed copies, each `gain_db` under the one before, and coloured by their way back."""

    delay_ms: float
    gain_db: float
    repeats: int
    colour_db: float = 0
    keeps_loudness: ClassVar[bool] = False

    class Prior(Schema):
        delay_ms: Annotated[Range, within(1, 1000)]
        gain_db: Annotated[Range, within(-60, 0)]
        repeats: Annotated[IntRange, within(1, 8)]
        colour_db: Annotated[Range, within(0, 20)]

    def context(self, span_length: int) -> tuple[int, int]:
        return to_samples(self.delay_ms / 1000) * self.repeats, 0

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        echoed, delay = speech.copy(), to_samples(self.delay_ms / 1000)
        returned = random_equalizer(speech, self.colour_db, scene.rng)
        returned *= rms(speech) / (rms(returned) + 1e-9)
        for repeat in range(1, self.repeats + 1):
            gain = db_to_gain(repeat * self.gain_db)
            echoed[repeat * delay :] += returned[: -repeat * delay] * gain
        return echoed


class CompetingTalker(RealNoise):
    """Someone else, speaking at the same time."""

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        return super().draw(prior, rng, replace(library, noises=library.talkers))


class ReshapedNoise(RealNoise):
    """A recording at another speed and through an equalizer, so that few stand for many."""

    def noise(self, length: int, scene: Scene) -> Waveform:
        speed = 2 ** scene.rng.uniform(-0.4, 1)
        recorded = super().noise(round(length * speed), scene)
        played = fit(resample(recorded, SAMPLE_RATE * speed, SAMPLE_RATE), length)
        return random_equalizer(played, 8, scene.rng)


class Babble(CompetingTalker):
    """A crowd, made from one recording at several speeds."""

    def noise(self, length: int, scene: Scene) -> Waveform:
        crowd = np.zeros(length, np.float32)
        for speed in scene.rng.uniform(0.8, 1.4, scene.rng.integers(4, 9)):
            voice = self.model_copy(update={"loop_start": int(scene.rng.integers(2**20))})
            recorded = RealNoise.noise(voice, round(length * speed), scene)
            crowd += fit(resample(recorded, SAMPLE_RATE * speed, SAMPLE_RATE), length)
        return crowd


class SimulatedReverb(Reverb):
    """Decaying noise, even where measured rooms are at hand."""

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        return super().draw(prior, rng, replace(library, rooms=()))
