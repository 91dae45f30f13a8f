"""Speakers and files that nothing may be made from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.corpora.manifest import Corpus


def named(clips: pd.DataFrame, names: Sequence[str]) -> pd.Series:
    """Whether each clip is of one of these speakers or files, or is a copy of one that is."""
    direct = clips["group"].isin(names) | clips["path"].isin(names)
    return clips["audio_hash"].isin(clips.loc[direct, "audio_hash"])


def read_exclusions(path: Path, corpora: Mapping[str, Corpus]) -> dict[str, list[str]]:
    """A name a line, each under every corpus that has it."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise EarmarkError(f"{path} is not UTF-8 text") from None
    excluded: dict[str, list[str]] = {}
    for name in filter(None, map(str.strip, lines)):
        holders = [role for role, corpus in corpora.items() if named(corpus.clips, [name]).any()]
        if not holders:
            raise EarmarkError(
                f"{path}: no speaker or file is named '{name}'. "
                "Give a file's path inside its folder"
            )
        for role in holders:
            excluded.setdefault(role, []).append(name)
    return excluded


def without(corpus: Corpus, names: Sequence[str]) -> Corpus:
    """A name that matches nothing is an error, since a misspelt one would remove nobody."""
    if not names:
        return corpus
    for name in names:
        if not named(corpus.clips, [name]).any():
            raise EarmarkError(
                f"the exclusion list: {corpus.info.title} has no speaker or file '{name}'. "
                "Give a file's path inside the corpus, and remove the entry once its files are "
                "deleted"
            )
    kept = corpus.clips[~named(corpus.clips, names)].reset_index(drop=True)
    if kept.empty:
        raise EarmarkError(f"the exclusion list: nothing is left of {corpus.info.title}")
    return Corpus(corpus.info, kept)
