"""The Tencent corpus of ConferencingSpeech 2022: Chinese, with and without reverberation."""

from pathlib import PurePosixPath
from typing import Literal

import pandas as pd

from earmark.corpora.listing import (
    DNSMOS_PRO_SEED,
    ReaderSettings,
    cut_in_order,
    list_audio,
    match_audio,
    read_labels,
)
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.matching import clip_id

_TABLES = {
    "no reverberation": "withoutReverberationTrainDevMOS.csv",
    "reverberation": "withReverberationTrainDevMOS.csv",
}


class Settings(ReaderSettings):
    split: Literal["dnsmos_c", "damos"] = "dnsmos_c"
    """The clips are the same. DAMOS states no split, so for its tables this one is our choice."""


def describe(settings: Settings) -> CorpusInfo:
    stated = settings.split == "dnsmos_c"
    return CorpusInfo(
        title="Tencent",
        folder=settings.path,
        licence="none stated",
        credit="ratings: Tencent, for ConferencingSpeech 2022",
        labels="listeners",
        split_origin="paper" if stated else "ours",
        split_note="DNSMOS-C's, from SSL-Layer-MOS" if stated else "DAMOS states none: DNSMOS-C's",
    )


def labels(settings: Settings) -> pd.DataFrame:
    table = pd.concat(
        [
            read_labels(settings.path, name, {"deg_wav": str, "mos": float}).assign(
                degradation=kind
            )
            for kind, name in _TABLES.items()
        ],
        ignore_index=True,
    )
    shuffled = table.sample(frac=1, random_state=DNSMOS_PRO_SEED).index
    return table[["mos", "degradation"]].assign(
        id=table["deg_wav"].map(clip_id),
        split=cut_in_order(shuffled, train=8000, val=2000, test=None),
    )


def list_clips(settings: Settings) -> Corpus:
    clips = labels(settings)
    # The tables end one folder's name in MOS and not the other's, and copies follow either way.
    on_disk = {PurePosixPath(path).parent.name for path in list_audio(settings.path)}
    folders = {name.removesuffix("MOS"): name for name in sorted(on_disk)}
    names = [
        f"{folders.get(folder.removesuffix('MOS'), folder)}/{stem}"
        for folder, _, stem in (name.rpartition("/") for name in clips["id"])
    ]
    return match_audio(describe(settings), clips, settings.subset, names)
