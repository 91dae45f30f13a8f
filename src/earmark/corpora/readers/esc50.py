"""ESC-50: environmental sounds in 50 classes, with no ratings. All of it is a test split."""

import pandas as pd

from earmark.corpora.listing import ReaderSettings, match_audio, read_labels
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.matching import clip_id

Settings = ReaderSettings


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title="ESC-50",
        folder=settings.path,
        licence="CC BY-NC 3.0",
        credit="Piczak",
        split_origin="paper",
        split_note="test only, as in DNSMOS-C",
    )


def labels(settings: Settings) -> pd.DataFrame:
    columns = {"filename": str, "category": str, "src_file": str}
    table = read_labels(settings.path, "esc50.csv", columns)
    return pd.DataFrame(
        {
            "id": table["filename"].map(clip_id),
            "split": "test",
            "group": table["src_file"],
            "degradation": table["category"],
        }
    )


def list_clips(settings: Settings) -> Corpus:
    return match_audio(describe(settings), labels(settings), settings.subset)
