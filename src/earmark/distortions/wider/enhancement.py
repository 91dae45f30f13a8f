"""What a noise suppressor leaves behind."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from scipy.ndimage import uniform_filter

from earmark.audio.spectra import istft, stft
from earmark.audio.units import Waveform, db_to_gain
from earmark.distortions.base import Library, Scene
from earmark.distortions.noise import RealNoise
from earmark.distortions.ranges import Range, Weights, draw_value, within

type Method = Literal["subtraction", "mask"]


class Enhancement(RealNoise):
    """Noise is added, and then suppressed by at most `floor_db`.

    'subtraction' knows only the noise's mean spectrum, and leaves musical noise. 'mask' stands in
    for a network: the ideal gain, blurred, from an SNR that is wrong by `error_db` in patches.
    """

    method: Method = "mask"
    floor_db: float = -30
    excess_db: float = 0
    """By how much the noise is overestimated."""
    error_db: float = 0

    class Prior(RealNoise.Prior):
        method: Weights[Method]
        floor_db: Annotated[Range, within(-80, 0)]
        excess_db: Annotated[Range, within(-20, 20)]
        error_db: Annotated[Range, within(0, 30)]

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        own = [name for name in cls.model_fields if name not in RealNoise.model_fields]
        drawn = {name: draw_value(getattr(prior, name), rng) for name in own}
        return super().draw(prior, rng, library).model_copy(update=drawn)

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        clean, noisy = stft(speech), stft(super().apply(speech, scene))
        noise = np.abs(noisy - clean) ** 2 * db_to_gain(2 * self.excess_db) + 1e-14
        if self.method == "subtraction":
            gain = np.sqrt((1 - noise.mean(axis=0) / (np.abs(noisy) ** 2 + 1e-14)).clip(0))
        else:
            blur = scene.rng.integers(1, (5, 10)).tolist()
            error = uniform_filter(scene.rng.standard_normal(noise.shape, np.float32), (9, 24))
            heard = uniform_filter(np.abs(clean) ** 2, blur).clip(0)
            heard *= 10 ** (error * (self.error_db / 10 / error.std()))
            gain = heard / (heard + uniform_filter(noise, (5, 5)).clip(1e-14))
        return istft(noisy * gain.clip(db_to_gain(self.floor_db)), len(speech))
