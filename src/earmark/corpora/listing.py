"""What the readers share: finding a corpus's files, and saying whether they are all there.

A reader is a module of `readers` with a `Settings` class, `describe(settings)`, which touches no
file, and `list_clips(settings)`, which decodes no audio.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from earmark.audio.loading import find_audio
from earmark.core.errors import EarmarkError
from earmark.core.schema import Schema
from earmark.corpora.manifest import MOS_SCALE, Corpus, CorpusInfo
from earmark.corpora.matching import FileIndex

DNSMOS_PRO_SEED = 1997
"""With which DNSMOS Pro shuffles NISQA, and SSL-Layer-MOS shuffles Tencent."""


class ReaderSettings(Schema):
    """What every entry under `corpora` has. A reader's `Settings` may add to it."""

    reader: str
    path: str
    subset: bool = False
    """Accept a copy that lacks files. Its title then says so."""
    stand_in: bool = False
    """The files only imitate the corpus's layout, as in a rehearsal. Its title then says so."""


class MissingFilesError(EarmarkError):
    """A copy of a corpus lacks some of its audio."""


def _existing(folder: str) -> Path:
    if not Path(folder).is_dir():
        raise EarmarkError(f"{folder} is not a folder")
    return Path(folder)


def list_audio(folder: str) -> list[str]:
    """The paths of a folder's audio files, inside it."""
    root = _existing(folder)
    if paths := sorted(path.relative_to(root).as_posix() for path in find_audio(root)):
        return paths
    raise EarmarkError(f"{folder} holds no audio files")


def locate(folder: str, ending: str) -> Path:
    """The path in `folder` with this ending. Copies of a corpus differ in their top folders."""
    for depth in range(4):
        if found := sorted(_existing(folder).glob("[!.]*/" * depth + ending)):
            return found[0]
    raise EarmarkError(f"{folder} has no {ending}")


def read_labels(
    folder: str, ending: str, columns: Mapping[str, type], **options: Any
) -> pd.DataFrame:
    """A publisher's table, which must have these columns, of these types."""
    path = locate(folder, ending)
    try:
        table = pd.read_csv(path, dtype=columns, **options)
    except ValueError as error:
        raise EarmarkError(f"{path} is not the publisher's table: {error}") from None
    if absent := [column for column in columns if column not in table]:
        raise EarmarkError(f"{path} is not the publisher's table: it has no column '{absent[0]}'")
    return table


def cut_in_order(rows: Sequence[Any], **counts: int | None) -> pd.Series:
    """Each row's split, given how many go to each in turn. None stands for the rest."""
    splits, start = pd.Series("", rows), 0
    for split, count in counts.items():
        splits.iloc[start:] = split
        start += count or 0
    return splits


def counted(
    info: CorpusInfo,
    clips: pd.DataFrame,
    expected: int,
    subset: bool,
    suffix: str | None = ".wav",
    detail: str = "",
) -> Corpus:
    """The corpus, with its title qualified where this copy is not the publisher's whole release.

    `suffix` is that of the publisher's audio, and `detail` goes into a refusal.
    """
    re_encoded = suffix and not all(path.lower().endswith(suffix) for path in clips["path"])
    remarks = ["re-encoded copy"] if re_encoded else []
    if len(clips) < expected:
        if not subset or clips.empty:
            raise MissingFilesError(
                f"{info.title} in {info.folder} lacks {expected - len(clips):,} of its "
                f"{expected:,} files{detail}; complete it, or set 'subset: true' for it in "
                "params.yaml"
            )
        remarks.append(f"subset, {len(clips):,} of {expected:,} files")
    title = f"{info.title} ({'; '.join(remarks)})" if remarks else info.title
    return Corpus(info, clips.reset_index(drop=True)).with_info(title=title)


def match_audio(
    info: CorpusInfo,
    clips: pd.DataFrame,
    subset: bool,
    names: Iterable[str] | None = None,
    suffix: str = ".wav",
) -> Corpus:
    """Join a publisher's labelled clips to files, by `id` or `names`, whatever their format."""
    for column in clips.columns.intersection(["mos", "sig", "bak"]):
        for clip in clips[~clips[column].between(*MOS_SCALE)].to_dict("records"):
            raise EarmarkError(
                f"{info.title}: clip {clip['id']} has the {column} {clip[column]}, outside 1 to 5"
            )
    find = FileIndex(list_audio(info.folder)).find
    paths = pd.Series(map(find, clips["id"] if names is None else names), clips.index)
    detail = "".join(f", such as {name}" for name in clips["id"][paths.isna()].head(1))
    found = clips.assign(path=paths)[paths.notna()]
    return counted(info, found, len(clips), subset, suffix, detail)
