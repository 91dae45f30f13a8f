"""What is learnt from each clip of a rated corpus: its means, or its listeners' own votes."""

from dataclasses import dataclass

import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.core.progress import note
from earmark.corpora.manifest import Corpus
from earmark.models.shared.base import MEAN_LISTENER, Model
from earmark.models.shared.recipe import Recipe
from earmark.training.listener_bias import panel_bias


@dataclass(frozen=True)
class Examples:
    kind: str
    """The recipe's `examples`, or 'clips' where the corpus has nothing finer."""
    rows: list[tuple[int, dict[str, float]]]
    """Each one's row of the corpus, and its targets."""


def mean_ratings(corpus: Corpus, model: Model) -> pd.DataFrame:
    """A column for each scale that `model` learns."""
    ratings = corpus.clips.reindex(columns=list(model.scales)).astype(float)
    if lacking := [scale.upper() for scale in ratings if ratings[scale].isna().any()]:
        raise EarmarkError(
            f"{type(model).__name__} learns {', '.join(map(str.upper, model.scales))}, and "
            f"{corpus.info.title} has no {' or '.join(lacking)} ratings for "
            f"{ratings.isna().any(axis=1).sum():,} of the {len(ratings):,} clips in a split"
        )
    return ratings


def training_examples(corpus: Corpus, model: Model, recipe: Recipe) -> Examples:
    ratings, kind = mean_ratings(corpus, model), recipe.examples
    if recipe.remove_listener_bias:
        ratings["mos"] -= panel_bias(corpus)
    means = list(enumerate(ratings.to_dict("records")))
    if kind == "clips":
        return Examples(kind, means)
    # Each column is named after the kind of example that needs it.
    ballots = corpus.clips.reindex(columns=list({"votes", kind})).dropna()
    if ballots.empty:
        note(
            f"{corpus.info.title} has no per-listener ratings, "
            f"so {type(model).__name__} learns from each clip's mean alone"
        )
        return Examples("clips", means)
    if kind == "votes":
        counts = ballots["votes"].map(len)
        return Examples(kind, [mean for mean in means for _ in range(counts.get(mean[0], 1))])

    names = sorted({name for listeners in ballots["listeners"] for name in listeners})
    if len(names) >= model.listener_slots(model.config):
        raise EarmarkError(
            f"{corpus.info.title} has {len(names):,} listeners: with the mean listener, "
            f"network.listener_slots must be at least {len(names) + 1}"
        )
    slots = {name: slot for slot, name in enumerate(names, MEAN_LISTENER + 1)}
    rows = [(row, mean | {"listener": MEAN_LISTENER}) for row, mean in means]
    rows += [
        (ballot.Index, means[ballot.Index][1] | {"mos": float(vote), "listener": slots[name]})
        for ballot in ballots.itertuples()
        for vote, name in zip(ballot.votes, ballot.listeners, strict=True)
    ]
    return Examples(kind, rows)
