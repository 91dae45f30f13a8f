"""VoiceMOS 2024 track 3: noisy and enhanced speech with P.835 ratings."""

from typing import Literal

import pandas as pd

from earmark.corpora.listing import ReaderSettings, cut_in_order, match_audio, read_labels
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.votes import per_clip

_FILE_PREFIX = "voicemos2024-track3-"
_LEFT_OUT_OF_MEANS = "listener-1-"


class Settings(ReaderSettings):
    split: Literal["ours", "test"] = "ours"
    """It was released for testing only. `ours` lets a model be trained on it."""


def describe(settings: Settings) -> CorpusInfo:
    whole = settings.split == "test"
    return CorpusInfo(
        title="VoiceMOS 2024 track 3",
        folder=settings.path,
        licence="labels MIT; audio none stated",
        credit="ratings: Huang et al., arXiv 2409.07001",
        labels="listeners",
        split_origin="publisher" if whole else "ours",
        split_note="test only" if whole else "3:1:1 by source utterance",
    )


def labels(settings: Settings) -> pd.DataFrame:
    columns = {"systems": str, "SIG": float, "BAK": float, "OVR": float}
    means = read_labels(settings.path, "track3_answer.csv", columns)
    name = means["systems"].str.split("_")  # Speaker, system, utterance.
    clips = pd.DataFrame(
        {
            "id": means["systems"],
            "split": "test",
            "group": name.str[0] + "_" + name.str[2],
            "system": name.str[1],
            "mos": means["OVR"],
            "sig": means["SIG"],
            "bak": means["BAK"],
        }
    )
    if settings.split == "ours":
        sources = pd.Series(sorted(set(clips["group"]))).sample(frac=1, random_state=0).tolist()
        fifth = len(sources) // 5
        clips["split"] = clips["group"].map(
            cut_in_order(sources, test=fifth, val=fifth, train=None)
        )
    columns = {"sample_id": str, "ovr": float, "listener": str}
    table = read_labels(settings.path, "track3_listener_wise_answer.csv", columns)
    table = table[~table["listener"].str.startswith(_LEFT_OUT_OF_MEANS)]
    votes = table[["listener"]].assign(id=table["sample_id"], mos=table["ovr"])
    return clips.merge(per_clip(votes).drop(columns="mos"), "left")


def list_clips(settings: Settings) -> Corpus:
    clips = labels(settings)
    return match_audio(describe(settings), clips, settings.subset, _FILE_PREFIX + clips["id"])
