"""Long audio kept in a temporary file, so that memory does not grow with its duration."""

import threading
import weakref
from collections.abc import Callable
from functools import cached_property
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from earmark.audio.units import Waveform, to_samples

_SAMPLES_IN_MEMORY = to_samples(300)
_SAMPLE_BYTES = 4


class Spool:
    """Stands in for a waveform where only its length, extremes and slices are needed."""

    def __init__(self) -> None:
        self.file = SpooledTemporaryFile(_SAMPLES_IN_MEMORY * _SAMPLE_BYTES)  # noqa: SIM115
        self._seeking = threading.Lock()
        weakref.finalize(self, self.file.close)

    def __len__(self) -> int:
        with self._seeking:
            return self.file.seek(0, 2) // _SAMPLE_BYTES

    def __getitem__(self, part: slice, /) -> Waveform:
        wanted = range(len(self))[part]
        samples = np.empty(len(wanted), np.float32)
        with self._seeking:
            self.file.seek(wanted.start * _SAMPLE_BYTES)
            self.file.readinto(samples.data)
        return samples

    def min(self) -> float:
        return float(self._extremes.min())

    def max(self) -> float:
        return float(self._extremes.max())

    @cached_property
    def _extremes(self) -> Waveform:
        step = _SAMPLES_IN_MEMORY
        blocks = (self[start : start + step] for start in range(0, len(self), step))
        return np.array([(block.min(), block.max()) for block in blocks])


type Audio = Waveform | Spool


def spooled(write: Callable[[IO[bytes]], None]) -> Audio:
    """The float32 samples that `write` puts in a file: as an array, unless they are many."""
    spool = Spool()
    write(spool.file)
    return spool if len(spool) > _SAMPLES_IN_MEMORY else spool[:]
