"""Speakers and files that nothing may be made from."""

from collections.abc import Sequence

import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.corpora.manifest import Corpus


def named(clips: pd.DataFrame, names: Sequence[str]) -> pd.Series:
    """Whether each clip is of one of these speakers or files, or is a copy of one that is."""
    direct = clips["group"].isin(names) | clips["path"].isin(names)
    return clips["audio_hash"].isin(clips.loc[direct, "audio_hash"])


def without(corpus: Corpus, names: Sequence[str]) -> Corpus:
    """A name that matches nothing is an error, since a misspelt one would remove nobody."""
    if not names:
        return corpus
    for name in names:
        if not named(corpus.clips, [name]).any():
            raise EarmarkError(
                f"splitting.exclude: {corpus.info.title} has no speaker or file '{name}'. Give a "
                "file's path inside the corpus, and remove the entry once its files are deleted"
            )
    kept = corpus.clips[~named(corpus.clips, names)].reset_index(drop=True)
    if kept.empty:
        raise EarmarkError(f"splitting.exclude: nothing is left of {corpus.info.title}")
    return Corpus(corpus.info, kept)
