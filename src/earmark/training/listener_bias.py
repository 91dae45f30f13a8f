"""How much of a clip's MOS comes from who happened to rate it."""

import numpy as np
import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.corpora.manifest import Corpus

_LISTENER_PRIOR, _CLIP_PRIOR = 3, 0.7
"""In votes: a vote's noise over the variance among listeners, and among clips."""
_ROUNDS = 30


def panel_bias(corpus: Corpus) -> pd.Series:
    """For each clip, the mean bias of its listeners. It averages zero over the clips.

    A vote is its clip's quality plus its listener's bias. The two are fitted in turn, each shrunk
    towards zero, since a clip with one vote could otherwise explain it all.
    """
    ballots = corpus.clips.reindex(columns=["votes", "listeners"]).dropna()
    if ballots.empty:
        raise EarmarkError(
            f"training.remove_listener_bias: {corpus.info.title} does not say who cast each vote"
        )
    table = ballots.explode(["votes", "listeners"]).dropna()
    clip, listener = pd.factorize(table.index)[0], pd.factorize(table["listeners"])[0]
    votes = table["votes"].to_numpy(float) - table["votes"].mean()
    bias = np.zeros(len(votes))
    for _ in range(_ROUNDS):
        quality = (np.bincount(clip, votes - bias) / (np.bincount(clip) + _CLIP_PRIOR))[clip]
        sums = np.bincount(listener, votes - quality)
        bias = (sums / (np.bincount(listener) + _LISTENER_PRIOR))[listener]
    by_clip = pd.Series(bias, table.index).groupby(level=0).mean()
    return (by_clip - by_clip.mean()).reindex(corpus.clips.index, fill_value=0.0)
