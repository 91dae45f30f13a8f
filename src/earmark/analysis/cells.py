"""What the tables are computed from, and what they give."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from earmark.analysis.grids import Grid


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

    def gives(self, name: str) -> bool:
        return all(name in outputs for outputs in self.outputs.values())

    def stacked(self, name: str) -> NDArray[Any]:
        """Seeds x clips x ...."""
        return np.stack([outputs[name] for outputs in self.outputs.values()])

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
