"""BRSpeechMOS: Brazilian Portuguese, synthetic and natural, with the release's own split."""

import json
from pathlib import PurePosixPath

import pandas as pd

from earmark.corpora.listing import ReaderSettings, locate, match_audio, read_labels
from earmark.corpora.manifest import SPLITS, Corpus, CorpusInfo
from earmark.corpora.matching import clip_id
from earmark.corpora.votes import per_clip

Settings = ReaderSettings
_COLUMNS = {"filepath": str, "condition": str, "db": str}


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title="BRSpeechMOS",
        folder=settings.path,
        licence="none stated",
        credit="ratings: Oliveira et al., arXiv 2306.09979",
        labels="listeners",
        split_origin="publisher",
    )


def labels(settings: Settings) -> pd.DataFrame:
    table = pd.concat(
        [
            read_labels(settings.path, f"{split}.csv", _COLUMNS).assign(split=split)
            for split in SPLITS
        ],
        ignore_index=True,
    )
    clips = pd.DataFrame(
        {
            "id": table["filepath"].map(clip_id),
            "split": table["split"],
            "system": table["condition"] + "/" + table["db"],
            "degradation": table["condition"],
        }
    )
    # The tables' own means are not used: val.csv gives one of them as 4875.
    rated = json.loads(locate(settings.path, "mos_scores_evaluations.json").read_bytes())["audio"]
    votes = [
        (name, listener, float(vote["score"]))
        for name in clips["id"].unique()
        for listener, vote in rated.get(PurePosixPath(name).name, {}).items()
    ]
    return clips.merge(per_clip(pd.DataFrame(votes, columns=["id", "listener", "mos"])), "left")


def list_clips(settings: Settings) -> Corpus:
    return match_audio(describe(settings), labels(settings), settings.subset)
