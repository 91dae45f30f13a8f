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


MOS_SCALE = (1.0, 5.0)


def per_clip(votes: pd.DataFrame) -> pd.DataFrame:
    """From a row for each vote (`id`, `mos`, and perhaps `listener`, `sig`, `bak`) to a row a clip.

    Any other column keeps the clip's first value.
    """
    clips = votes.groupby("id", sort=False)
    means = clips[list(votes.columns.intersection(["mos", "sig", "bak"]))].mean()
    rated = clips.first().assign(**means, mos_std=clips["mos"].std(), votes=clips["mos"].agg(list))
    if "listener" in votes:
        names = votes["listener"].fillna("").astype(str)
        rated = rated.drop(columns="listener").assign(
            listeners=names.groupby(votes["id"]).agg(list)
        )
    return rated.reset_index()
