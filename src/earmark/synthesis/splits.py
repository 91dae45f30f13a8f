"""Which split each speaker, noise recording and room belongs to."""

from collections.abc import Iterable
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat

from earmark.core.errors import EarmarkError
from earmark.core.files import fingerprint
from earmark.core.schema import Schema
from earmark.corpora.manifest import SPLITS


class Splitting(Schema):
    """It has its own seed, so that sets with other seeds, counts and priors share one split."""

    seed: int = 0
    train: PositiveFloat = 8
    val: PositiveFloat = 1
    test: PositiveFloat = 1
    min_groups: int = Field(10, ge=3)
    """With fewer speakers, recordings or rooms than this, a corpus is split by file."""
    exclude: dict[str, list[Annotated[str, Field(coerce_numbers_to_str=True)]]] = Field(
        {}, exclude=True
    )
    """For each corpus, speakers and files to leave out. A set's description does not name them."""

    @property
    def shares(self) -> dict[str, float]:
        return dict(zip(SPLITS, (self.train, self.val, self.test), strict=True))

    def assign(self, groups: Iterable[str]) -> dict[str, str]:
        """Each group's split follows from its own name, so adding or removing one moves no other.

        The exception is a split that would be empty, which takes the nearest group.
        """
        position = {name: int(fingerprint(self.seed, name), 16) / 2**64 for name in set(groups)}
        if len(position) < len(SPLITS):
            raise EarmarkError(
                f"three splits need three different files, and it has {len(position)}"
            )
        names = sorted(position, key=position.__getitem__)
        edges = np.cumsum(list(self.shares.values()))
        cuts = np.searchsorted([position[name] for name in names], edges[:2] / edges[2])
        first_val = int(np.clip(cuts[0], 1, len(names) - 2))
        first_test = int(np.clip(cuts[1], first_val + 1, len(names) - 1))
        return {
            name: SPLITS[(rank >= first_val) + (rank >= first_test)]
            for rank, name in enumerate(names)
        }
