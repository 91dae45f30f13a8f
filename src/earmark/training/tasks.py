"""What the training loop needs to know about the data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.models.shared.recipe import Window


@dataclass(frozen=True)
class Task:
    size: int
    clip: Callable[[int], Clip]
    """A training clip, by its number."""
    validate: Callable[[Engine, Window], dict[str, float | None]]
    description: dict[str, Any]
    """It goes into the checkpoint, and holds a hash of the data."""
    finish: Callable[[Engine, Window], None] | None = None
    """A last step for the weights that were kept."""
    fresh: Callable[[int, int], Iterator[Clip]] | None = None
    """Given an epoch and a count, new clips to use in place of the numbered ones."""

    def clips(self, epoch: int, examples: list[int]) -> Iterator[Clip]:
        return self.fresh(epoch, len(examples)) if self.fresh else map(self.clip, examples)
