"""The PSTN corpus of ConferencingSpeech 2022: 58,709 narrowband telephone calls."""

import random

import pandas as pd

from earmark.corpora.listing import ReaderSettings, cut_in_order, match_audio, read_labels
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.matching import clip_id

Settings = ReaderSettings
_SHEET_SEED = 1337


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title="PSTN",
        folder=settings.path,
        licence="none stated",
        credit="ratings: Mittag et al., for ConferencingSpeech 2022",
        labels="listeners",
        split_origin="ours",
        split_note="DAMOS states none: test is SHEET's held-out tenth, and val a tenth of the rest",
    )


def labels(settings: Settings) -> pd.DataFrame:
    columns = {"filename": str, "MOS": float, "std": float}
    table = read_labels(settings.path, "pstn_train.csv", columns)
    rows = list(table.index)
    random.Random(_SHEET_SEED).shuffle(rows)
    test = len(rows) // 10
    return pd.DataFrame(
        {
            "id": table["filename"].map(clip_id),
            "split": cut_in_order(rows, test=test, val=(len(rows) - test) // 10, train=None),
            "mos": table["MOS"],
            "mos_std": table["std"],
        }
    )


def list_clips(settings: Settings) -> Corpus:
    return match_audio(describe(settings), labels(settings), settings.subset)
