"""A caller's array or tensor, in whatever type and axis order it came."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from earmark.core.errors import EarmarkError

_RATES = (4_000, 768_000)


@dataclass(frozen=True)
class Array:
    name: str
    samples: NDArray[Any]
    """Samples x channels."""
    rate: int

    @classmethod
    def of(cls, name: str, audio: Any, rate: float | None) -> Self:
        """Of two axes, the longer is time."""
        if rate is None or not _RATES[0] <= rate <= _RATES[1]:
            raise EarmarkError(
                f"{name} needs a sample_rate from {_RATES[0]} to {_RATES[1]} Hz, and got {rate}"
            )
        if hasattr(audio, "detach"):
            audio = (audio.float() if audio.is_floating_point() else audio).numpy(force=True)
        samples = np.asarray(audio)
        if samples.ndim not in (1, 2):
            raise EarmarkError(
                f"{name} has shape {samples.shape}: give one clip as samples or samples x "
                "channels, and several clips as a list of arrays"
            )
        # NumPy's default integers could hold audio of any depth.
        if not (samples.dtype.kind == "f" or (samples.dtype.kind in "iu" and samples.itemsize < 8)):
            raise EarmarkError(
                f"{name} has type {samples.dtype}: give floats, or integers of 8, 16 or 32 bits"
            )
        if samples.ndim == 1 or not samples.size:
            samples = samples.reshape(-1, 1)
        return cls(name, samples.T if 0 < len(samples) < samples.shape[1] else samples, round(rate))

    def __str__(self) -> str:
        return self.name
