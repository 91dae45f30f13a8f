"""The NISQA Corpus. Its parts make several corpora, and the papers split it differently."""

from typing import Literal

import pandas as pd

from earmark.corpora.listing import (
    DNSMOS_PRO_SEED,
    ReaderSettings,
    cut_in_order,
    match_audio,
    read_labels,
)
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.matching import clip_id

_TEST_SETS = ("TEST_FOR", "TEST_P501", "TEST_LIVETALK")
_SPLITS = {
    "sim": {"TRAIN_SIM": "train", "VAL_SIM": "val"},
    "damos": {"TRAIN_SIM": "train", "TRAIN_LIVE": "train", "VAL_SIM": "val", "VAL_LIVE": "val"}
    | dict.fromkeys(_TEST_SETS, "test"),
    "for": {"TEST_FOR": "test"},
    "p501": {"TEST_P501": "test"},
    "livetalk": {"TEST_LIVETALK": "test"},
}
_ABOUT = {
    "sim": (
        "NISQA SIM",
        "paper",
        "DNSMOS Pro's and DNSMOS-C's: VAL_SIM is halved into val and test",
    ),
    "damos": (
        "NISQA",
        "ours",
        "DAMOS states none: the TRAIN, VAL and TEST parts as they are named",
    ),
}
_COLUMNS = {"filepath_deg": str, "mos": float, "mos_std": float}


class Settings(ReaderSettings):
    split: Literal["sim", "damos", "for", "p501", "livetalk"]


def describe(settings: Settings) -> CorpusInfo:
    test_set = f"NISQA {settings.split.upper()}", "paper", "test only, as in DAMOS and DNSMOS-C"
    title, origin, note = _ABOUT.get(settings.split, test_set)
    return CorpusInfo(
        title=title,
        folder=settings.path,
        licence="each source corpus's terms; some are non-commercial",
        credit="ratings: Mittag et al., TU Berlin",
        labels="listeners",
        split_origin=origin,
        split_note=note,
    )


def labels(settings: Settings) -> pd.DataFrame:
    table = read_labels(settings.path, "NISQA_corpus_file.csv", _COLUMNS)
    part = table["filepath_deg"].str.split("/").str[0].str.removeprefix("NISQA_")
    clips = table[["mos", "mos_std"]].assign(
        id=table["filepath_deg"].map(clip_id), split=part.map(_SPLITS[settings.split])
    )
    if "con" in table:
        # Outside the test sets each file is a condition of its own.
        condition = part + "-" + table["con"].map("{:.0f}".format)
        clips["system"] = condition.where(part.isin(_TEST_SETS))
    if settings.split == "sim":
        shuffled = clips[part == "VAL_SIM"].sample(frac=1, random_state=DNSMOS_PRO_SEED).index
        clips.loc[shuffled, "split"] = cut_in_order(shuffled, val=len(shuffled) // 2, test=None)
    return clips.dropna(subset="split")


def list_clips(settings: Settings) -> Corpus:
    return match_audio(describe(settings), labels(settings), settings.subset)
