"""Listeners' single votes, and the mean and spread that they give."""

import pandas as pd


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
