"""Reverberation (A5)."""

from typing import Annotated, Any, ClassVar, Self

import numpy as np
from scipy.signal import fftconvolve

from earmark.audio.loading import load_excerpt
from earmark.audio.units import SAMPLE_RATE, Waveform, db_to_gain, to_samples
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Library, Scene
from earmark.distortions.ranges import Range, draw_value, within

LONGEST_RESPONSE = to_samples(2.5)
_ONSET = to_samples(0.001)


def direct_path(response: Waveform) -> int:
    """The top of the first strong peak. The highest peak can be a later reflection."""
    size = np.abs(response)
    first = int(np.argmax(size >= size.max() / 2))
    return first + int(size[first : first + _ONSET].argmax())


class Reverb(Distortion):
    """A measured room response or, where there is none, a direct path and decaying noise."""

    room_file: str | None = None
    rt60_seconds: float | None = None
    direct_to_reverberant_db: float | None = None
    costly: ClassVar[bool] = True

    class Prior(Schema):
        rt60_seconds: Annotated[Range, within(0.05, 2.5)]
        direct_to_reverberant_db: Annotated[Range, within(-30, 30)]

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        if library.rooms:
            return cls(room_file=library.rooms[int(rng.integers(len(library.rooms)))])
        return cls(
            **{name: draw_value(getattr(prior, name), rng) for name in cls.Prior.model_fields}
        )

    def context(self, span_length: int) -> tuple[int, int]:
        return to_samples(1.5), _ONSET

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        if self.room_file is None:
            response, delay = self._simulated(scene.rng), 0
        else:
            # The mean of an array's microphones would be a beamformer, and no room.
            path = scene.room_folder / self.room_file
            response = load_excerpt(path, 0, LONGEST_RESPONSE, channel=0)
            direct = direct_path(response)
            delay = min(direct, _ONSET)
            response = response[direct - delay :]
        return fftconvolve(speech, response)[delay : delay + len(speech)]

    def _simulated(self, rng: np.random.Generator) -> Waveform:
        assert self.rt60_seconds is not None and self.direct_to_reverberant_db is not None
        seconds = np.arange(to_samples(self.rt60_seconds)) / SAMPLE_RATE
        response = rng.standard_normal(len(seconds)) * 10 ** (-3 * seconds / self.rt60_seconds)
        response[: to_samples(0.003)] = 0
        response *= db_to_gain(-self.direct_to_reverberant_db) / np.sqrt(np.sum(response**2))
        response[0] = 1
        return response.astype(np.float32)
