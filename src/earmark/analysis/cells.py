"""What the tables are computed from, and what they give."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from earmark.analysis.estimates import Record, estimate
from earmark.analysis.grids import Grid
from earmark.metrics.agreement import has_systems, system_means


@dataclass(frozen=True)
class Cell:
    """One row's predictions on one test corpus, from each of its seeds."""

    row: str
    trained_on: str
    test: str
    clips: pd.DataFrame
    """The test split's rows of the manifest."""
    outputs: dict[int, dict[str, NDArray[Any]]]
    """For each seed, the model's outputs by name, as clips x ...."""
    of_systems: bool = False
    """Each of `clips` stands for a whole system."""

    def gives(self, name: str) -> bool:
        return all(name in outputs for outputs in self.outputs.values())

    def stacked(self, name: str) -> NDArray[Any]:
        """Seeds x clips x ...."""
        return np.stack([outputs[name] for outputs in self.outputs.values()])

    def scoring(self, values: Sequence[NDArray[Any]], clips: pd.DataFrame) -> Cell:
        """A cell whose seeds predict the `mos` of `clips` with these values."""
        outputs = {seed: {"mos": given} for seed, given in zip(self.outputs, values, strict=True)}
        return replace(self, clips=clips, outputs=outputs)

    def estimate(self, measure: str, scale: str = "mos") -> Record:
        clustered = has_systems(self.clips) and not self.of_systems
        systems = self.clips["system"] if clustered else None
        return estimate(measure, self.stacked(scale), self.clips[scale], systems)

    def by_system(self, scales: Sequence[str]) -> Cell:
        """Each system as one clip, with the means of its ratings and of its predictions."""
        systems = self.clips["system"]
        clips = pd.DataFrame({scale: system_means(self.clips[scale], systems) for scale in scales})
        outputs = {
            seed: {scale: system_means(given[scale], systems) for scale in scales}
            for seed, given in self.outputs.items()
        }
        return replace(
            self, clips=clips.assign(system=clips.index), outputs=outputs, of_systems=True
        )

    @property
    def place(self) -> dict[str, str]:
        return {"row": self.row, "trained_on": self.trained_on, "test": self.test}


@dataclass(frozen=True)
class Findings:
    grids: list[Grid]
    records: list[dict[str, Any]]
    """The same figures as numbers."""
    pictures: dict[str, Any] = field(default_factory=dict)
    """What to draw, by caption."""
