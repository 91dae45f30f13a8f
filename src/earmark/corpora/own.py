"""A user's own rated corpus: a folder of audio and a table of ratings."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Protocol

import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.core.progress import note
from earmark.corpora.grouping import GroupRule, groups
from earmark.corpora.listing import counted, list_audio
from earmark.corpora.manifest import SPLITS, Corpus, CorpusInfo
from earmark.corpora.matching import FileIndex
from earmark.corpora.ratings import RatingsFormat, read_ratings
from earmark.corpora.scanning import report_audio_in_two_splits, scan


class Splitter(Protocol):
    @property
    def min_groups(self) -> int: ...

    def assign(self, groups: Iterable[str]) -> dict[str, str]: ...


class OwnCorpus(RatingsFormat):
    """An entry under `own_corpora`."""

    audio: str
    ratings: str
    split: Literal["auto", "test"] = "auto"
    """`auto` follows the table's split column, or else draws a split."""
    group: GroupRule | None = None
    """Finds each clip's group in its path, in place of a column."""
    subset: bool = False
    restricted: bool = True
    title: str | None = None
    licence: str = "not stated"
    credit: str = ""

    def describe(self) -> CorpusInfo:
        return CorpusInfo(
            title=self.title or Path(self.audio).resolve().name,
            folder=self.audio,
            licence=self.licence,
            credit=self.credit,
            labels="listeners",
            restricted=self.restricted,
            split_origin="user",
            scale=self.scale,
        )

    def list_clips(self) -> Corpus:
        clips, on_disk = read_ratings(Path(self.ratings), self), list_audio(self.audio)
        clips["path"] = self._find_files(clips, FileIndex(on_disk))
        found, missing = clips.dropna(subset="path"), clips[clips["path"].isna()].head(1)
        if self.group:
            found = found.assign(group=groups(found["path"].tolist(), self.group))
        detail = "".join(
            f", such as '{clip.file}' in row {clip.row} of {self.ratings}"
            for clip in missing.itertuples()
        )
        corpus = counted(self.describe(), found, len(clips), self.subset, None, detail)
        if unrated := len(on_disk) - len(found):
            note(f"{self.audio}: {unrated:,} of {len(on_disk):,} files have no rating")
        return corpus

    def _find_files(self, clips: pd.DataFrame, index: FileIndex) -> list[str | None]:
        paths, rows = [], dict[str, int]()
        for clip in clips.itertuples():
            try:
                path = index.find(clip.file)
                if path and rows.setdefault(path, clip.row) != clip.row:
                    raise EarmarkError(
                        f"'{clip.file}' and the different name in row {rows[path]} both mean {path}"
                    )
            except EarmarkError as error:
                raise EarmarkError(f"{self.ratings}, row {clip.row}: {error}") from None
            paths.append(path)
        return paths

    def read(self, splitter: Splitter) -> Corpus:
        listed = self.list_clips()
        if self.split == "test":
            listed.clips["split"] = "test"
        corpus = scan(listed.info, listed.clips)
        given = set(corpus.clips.get("split", []))
        if "val" in given or given == {"test"}:
            return corpus
        try:
            return _with_drawn_split(corpus, splitter)
        except EarmarkError as error:
            raise EarmarkError(f"{self.ratings} cannot be split: {error}") from None


def _kept_together(clips: pd.DataFrame, min_systems: int) -> tuple[str, pd.Series]:
    """What no split may divide, and each clip's value of it."""
    # Copies of one recording go by one name.
    files = clips.groupby("audio_hash")["id"].transform("first")
    for column, fewest in (("group", len(SPLITS)), ("system", min_systems)):
        if column in clips and clips[column].nunique() >= fewest:
            return column, clips[column].fillna(files)
    return "file", files


def _with_drawn_split(corpus: Corpus, splitter: Splitter) -> Corpus:
    """Draw all three splits or, where the table has only train and test, take val from train."""
    clips, has_split = corpus.clips.copy(), "split" in corpus.clips
    free = clips[clips["split"] == "train"] if has_split else clips
    unit, keys = _kept_together(free, splitter.min_groups)
    drawn = keys.map(splitter.assign(keys))
    clips.loc[free.index, "split"] = drawn.replace("test", "train") if has_split else drawn
    how = f"{'val taken from the given train split' if has_split else 'drawn'}, by {unit}"
    counts = ", ".join(f"{(clips['split'] == split).sum():,} {split}" for split in SPLITS)
    note(f"{corpus.info.title}: {counts} ({how})")
    split = Corpus(corpus.info, clips).with_info(split_origin="ours", split_note=how)
    return report_audio_in_two_splits(split)
