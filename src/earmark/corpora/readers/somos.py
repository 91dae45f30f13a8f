"""SOMOS: neural text-to-speech of one voice, with the votes of its 'clean' listeners."""

import pandas as pd

from earmark.corpora.listing import ReaderSettings, match_audio, read_labels
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.matching import clip_id
from earmark.corpora.votes import per_clip

Settings = ReaderSettings
_VOTES = {"train": "TRAINSET", "val": "VALIDSET", "test": "TESTSET"}
_COLUMNS = {"utteranceId": str, "choice": float, "listenerId": str}


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title="SOMOS",
        folder=settings.path,
        licence="CC BY-NC-SA 4.0",
        credit="ratings: Maniati et al., Samsung",
        labels="listeners",
        split_origin="publisher",
        split_note="split1, clean; DAMOS does not say which it tests on, so that choice is ours",
    )


def labels(settings: Settings) -> pd.DataFrame:
    table = pd.concat(
        [
            read_labels(settings.path, f"split1/clean/{name}", _COLUMNS).assign(split=split)
            for split, name in _VOTES.items()
        ],
        ignore_index=True,
    )
    ids = table["utteranceId"].map(clip_id)
    votes = table[["split"]].assign(
        id=ids, system=ids.str[-3:], listener=table["listenerId"], mos=table["choice"]
    )
    return per_clip(votes)


def list_clips(settings: Settings) -> Corpus:
    return match_audio(describe(settings), labels(settings), settings.subset)
