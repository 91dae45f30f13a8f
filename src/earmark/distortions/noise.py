"""Added noise (B1 to B3). The SNR compares the utterance's active speech with the span's noise."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import scipy.fft
from pydantic import Field

from earmark.audio.editing import join, loop
from earmark.audio.loading import SILENT_PEAK, load_excerpt
from earmark.audio.units import SAMPLE_RATE, Waveform, db_to_gain, rms, to_samples
from earmark.audio.vad import Vad
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Library, Scene
from earmark.distortions.ranges import Range, draw_value, within

EXCERPT = to_samples(15)
SEAM = to_samples(0.005)


class AddedNoise(Distortion):
    snr_db: float
    keeps_loudness: ClassVar[bool] = False

    class Prior(Schema):
        snr_db: Annotated[Range, within(-30, 80)]

    def noise(self, length: int, scene: Scene) -> Waveform:
        raise NotImplementedError

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        noise = self.noise(len(speech), scene)
        level = rms(noise[scene.span])
        if level == 0:
            return speech
        return speech + noise * (scene.speech_rms * db_to_gain(-self.snr_db) / level)


class WhiteNoise(AddedNoise):
    """Gaussian noise with equal power per hertz."""

    def noise(self, length: int, scene: Scene) -> Waveform:
        return scene.rng.standard_normal(length, np.float32)


class PinkNoise(AddedNoise):
    """Equal power per octave from 20 Hz, so that none of the SNR is spent below hearing."""

    def noise(self, length: int, scene: Scene) -> Waveform:
        size = scipy.fft.next_fast_len(length, real=True)
        hz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE).astype(np.float32)
        white = scipy.fft.rfft(scene.rng.standard_normal(size, np.float32))
        return scipy.fft.irfft(white * (hz >= 20) / np.sqrt(hz.clip(20)), size)[:length]


@lru_cache(maxsize=256)
def _audible_part(path: Path, start: int, below_peak_db: float) -> Waveform:
    noise = load_excerpt(path, start, EXCERPT)
    noise = noise - noise.mean()
    regions = Vad(below_peak_db=below_peak_db, contract_ms=0, min_seconds=0).regions(noise)
    if not regions or noise.max() < SILENT_PEAK:
        return np.zeros(EXCERPT, np.float32)
    return join([noise[first:last] for first, last in regions], SEAM)


class RealNoise(AddedNoise):
    """Up to 15 s of a recording from `file_start`, without its near-silent stretches, looped."""

    noise_file: str
    file_start: int
    loop_start: int
    below_peak_db: float

    class Prior(AddedNoise.Prior):
        below_peak_db: float = Field(gt=0)

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        name, length = library.noises[int(rng.integers(len(library.noises)))]
        return cls(
            snr_db=draw_value(prior.snr_db, rng),
            noise_file=name,
            file_start=draw_value((0, max(length - EXCERPT, 0)), rng),
            loop_start=draw_value((0, EXCERPT), rng),
            below_peak_db=prior.below_peak_db,
        )

    def noise(self, length: int, scene: Scene) -> Waveform:
        path = scene.noise_folder / self.noise_file
        audible = _audible_part(path, self.file_start, self.below_peak_db)
        return loop(audible, self.loop_start % len(audible), length, SEAM)
