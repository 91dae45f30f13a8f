"""The content of one stand-in archive, as it is written."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import soundfile
import soxr
from numpy.typing import NDArray

from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.seeds import generator
from earmark.rehearsal.sounds import babble, coloured, white

LISTENERS = 3


class Tree:
    def __init__(self, folder: Path, archive: str) -> None:
        self.folder, self.archive = folder, archive
        self._rng = generator("rehearsal", archive)

    def seed(self) -> int:
        return int(self._rng.integers(2**32))

    def path(self, name: str) -> Path:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def audio(self, name: str, samples: Waveform, rate: int = SAMPLE_RATE) -> None:
        soundfile.write(self.path(name), soxr.resample(samples, SAMPLE_RATE, rate), rate)

    def noise(self, name: str, rate: int = SAMPLE_RATE) -> None:
        self.audio(name, coloured(1, self.seed(), self._rng.uniform(0, 0.9)), rate)

    def speech(self, name: str, mos: float, rate: int = SAMPLE_RATE) -> None:
        """A second or so, and the noisier the lower its score."""
        seconds = self._rng.uniform(0.8, 1.4)
        noise = white(seconds, self.seed(), 0.1 * 3**-mos)
        self.audio(name, babble(seconds, self.seed()) + noise, rate)

    def votes(self) -> NDArray[np.int64]:
        return self._rng.integers(1, 6, LISTENERS)

    def rated(self, name: str, rate: int = SAMPLE_RATE) -> NDArray[np.int64]:
        """Write a clip, and give its votes."""
        votes = self.votes()
        self.speech(name, float(votes.mean()), rate)
        return votes

    def table(self, name: str, columns: str, rows: Iterable[Sequence[Any]], **options: Any) -> None:
        table = pd.DataFrame(rows, columns=columns.split(","))
        table.to_csv(self.path(name), **{"index": False} | options)
