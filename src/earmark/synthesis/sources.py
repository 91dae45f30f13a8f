"""The speech, noise and rooms that each split may draw on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from earmark.audio.units import to_samples
from earmark.core.errors import EarmarkError
from earmark.core.files import fingerprint
from earmark.core.progress import note
from earmark.corpora.manifest import SPLITS, Corpus
from earmark.distortions.base import Library
from earmark.synthesis.exclusions import without
from earmark.synthesis.splits import Splitting

_LONG_FILE = to_samples(20)


class Folders(NamedTuple):
    speech: Path
    noise: Path = Path()
    rooms: Path = Path()


class SpeechFile(NamedTuple):
    path: str
    num_samples: int
    speaker: str


@dataclass(frozen=True)
class Pool:
    """One split's sources. It holds no pandas object, since each worker gets a copy."""

    speech: list[SpeechFile]
    cumulative_weight: NDArray[np.float64]
    library: Library

    def draw_speech(self, rng: np.random.Generator) -> SpeechFile:
        point = rng.random() * self.cumulative_weight[-1]
        return self.speech[int(np.searchsorted(self.cumulative_weight, point, side="right"))]


@dataclass(frozen=True)
class Sources:
    folders: Folders
    pools: dict[str, Pool]
    description: dict[str, dict[str, Any]]
    """For the data card. It holds no folder's location."""


def split_corpus(
    corpus: Corpus, splitting: Splitting, unit: str, excluded: Sequence[str]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    # A copy of a file under another name would otherwise reach a second split.
    clips = corpus.clips.sort_values("path").drop_duplicates("sha256")
    by_group = clips["group"].nunique() >= splitting.min_groups
    keys = clips["group"].fillna(clips["path"]) if by_group else clips["path"]
    if not by_group and unit == "speaker":
        note(f"{corpus.info.title}: too few speakers are known, so it is split by file")
    try:
        clips = clips.assign(split=keys.map(splitting.assign(keys)))
    except EarmarkError as error:
        raise EarmarkError(f"{corpus.info.folder}: {error}") from None
    duplicates = len(corpus.clips) - len(clips)
    # Only after the split is made, so that nobody else moves.
    clips = clips[clips["path"].isin(without(corpus, excluded).clips["path"])]
    if emptied := set(SPLITS) - set(clips["split"]):
        raise EarmarkError(
            f"the exclusion list: nothing is left in the {min(emptied)} split of "
            f"{corpus.info.title}"
        )
    return clips, corpus.info.model_dump(exclude={"folder", "labels"}) | {
        "split_by": unit if by_group else "file",
        "files": {split: int((clips["split"] == split).sum()) for split in SPLITS},
        "duplicates": duplicates,
        "content": fingerprint(*(clips[name].tolist() for name in ("path", "sha256", "split"))),
    }


def gather(
    speech: Corpus,
    noise: Corpus | None,
    rooms: Corpus | None,
    splitting: Splitting,
    excluded: Mapping[str, Sequence[str]] | None = None,
) -> Sources:
    """`excluded` has the speakers and files to leave out of the speech, noise and rooms."""
    corpora = {"speech": speech, "noise": noise, "rooms": rooms}
    units = {"speech": "speaker", "noise": "recording", "rooms": "room"}
    clips, description = {}, {}
    for role, corpus in corpora.items():
        if corpus is not None:
            names = (excluded or {}).get(role, [])
            clips[role], description[role] = split_corpus(corpus, splitting, units[role], names)

    def rows(role: str, split: str) -> list[Any]:
        return list(clips[role].query("split == @split").itertuples()) if role in clips else []

    pools = {}
    for split in SPLITS:
        files = [
            SpeechFile(row.path, row.num_samples, row.path if pd.isna(row.group) else row.group)
            for row in rows("speech", split)
        ]
        library = Library(
            noises=[(row.path, row.num_samples) for row in rows("noise", split)],
            rooms=[row.path for row in rows("rooms", split)],
        )
        # A long recording counts as several files, so that all of it gets used.
        weights = np.cumsum([max(file.num_samples / _LONG_FILE, 1.0) for file in files])
        pools[split] = Pool(files, weights, library)
    folders = Folders(*(corpus.folder if corpus else Path() for corpus in corpora.values()))
    return Sources(folders, pools, description)
