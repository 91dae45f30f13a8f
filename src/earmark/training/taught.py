"""Short damaged clips with the teachers' scores: drawn and scored once, since that is slow."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from earmark.core.memory import keep_freed_memory, return_freed_memory
from earmark.core.parallel import parallel_map
from earmark.core.progress import track
from earmark.core.seeds import generator
from earmark.models.localizers.diagnoser import TAUGHT_FRAMES
from earmark.synthesis import storage
from earmark.synthesis.fresh.drawing import Drawer
from earmark.training.teachers import teachers_scores

_CLIPS_BETWEEN_TRIMS = 16
"""Each clip that is kept strands about 3 MB of the teachers' freed activations."""


@dataclass(frozen=True)
class _Teaching:
    drawer: Drawer
    seed: int
    split: str

    def __call__(self, number: int) -> dict[str, Any]:
        keep_freed_memory()
        if number % _CLIPS_BETWEEN_TRIMS == 0:
            return_freed_memory()
        drawn = self.drawer(TAUGHT_FRAMES, generator(self.seed, "taught", self.split, number))
        return {
            "flac": storage.encode(drawn.audio),
            "change_db": drawn.change_db,
            "distortion": "+".join(code for _, code in drawn.spans),
            **teachers_scores(drawn.audio),
        }


def teach(drawer: Drawer, count: int, seed: int, split: str) -> pd.DataFrame:
    rows = parallel_map(_Teaching(drawer, seed, split), range(count), chunk_size=16)
    return pd.DataFrame(track(rows, f"Scoring {split} clips", count))
