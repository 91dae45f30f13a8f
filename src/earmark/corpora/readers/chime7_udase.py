"""The CHiME-7 UDASE listening test: 128 recordings in five conditions, with P.835 ratings."""

import pandas as pd

from earmark.corpora.listing import ReaderSettings, match_audio, read_labels
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.matching import clip_id
from earmark.corpora.votes import per_clip

Settings = ReaderSettings
_COLUMNS = {"condition": str, "sample": str, "scale": str, "rating_list": str, "MOS": float}
_SCALES = {"OVRL": "mos", "SIG": "sig", "BAK": "bak"}


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title="CHiME-7 UDASE",
        folder=settings.path,
        licence="CC BY-SA 4.0",
        credit="ratings: Leglaive et al., the CHiME-7 UDASE task",
        labels="listeners",
        restricted=False,
        split_origin="publisher",
        split_note="test only",
    )


def labels(settings: Settings) -> pd.DataFrame:
    table = read_labels(settings.path, "MOS_results_listening_test.csv", _COLUMNS)
    table = table[table["condition"].str.lower() != "ref"]
    table = table.assign(id=(table["condition"] + "/" + table["sample"]).map(clip_id))
    means = table.pivot(index="id", columns="scale", values="MOS").rename(columns=_SCALES)
    overall = table[table["scale"] == "OVRL"]
    votes = overall[["id"]].assign(
        system=overall["condition"],
        group=overall["sample"].map(clip_id),
        mos=overall["rating_list"].str.findall(r"\b[1-5]\b"),
    )
    clips = per_clip(votes.explode("mos", ignore_index=True).astype({"mos": float}))
    return clips.drop(columns="mos").join(means, "id").assign(split="test")


def list_clips(settings: Settings) -> Corpus:
    return match_audio(describe(settings), labels(settings), settings.subset)
