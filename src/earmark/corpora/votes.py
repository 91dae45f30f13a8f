"""Listeners' single votes, and the mean and spread that they give."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from earmark.core.errors import EarmarkError


def with_votes(clips: pd.DataFrame, ballots: Sequence[Mapping[Any, Any]]) -> pd.DataFrame:
    """Add the rating columns, from one {listener: vote} for each clip."""
    votes = [[float(vote) for vote in ballot.values()] for ballot in ballots]
    for clip, cast in zip(clips["id"], votes, strict=True):
        if not cast or not all(1 <= vote <= 5 for vote in cast):
            raise EarmarkError(f"clip {clip} needs votes from 1 to 5, and has {cast}")
    return clips.assign(
        votes=votes,
        listeners=[[str(listener) for listener in ballot] for ballot in ballots],
        mos=[np.mean(cast) for cast in votes],
        mos_std=[np.std(cast, ddof=1) if len(cast) > 1 else np.nan for cast in votes],
    )
