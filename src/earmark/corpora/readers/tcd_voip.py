"""TCD-VoIP: five kinds of VoIP damage, rated by 24 listeners. All of it is a test split."""

import pandas as pd

from earmark.corpora.listing import ReaderSettings, locate, match_audio
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.matching import clip_id
from earmark.corpora.votes import per_clip

WORKBOOK = "TCD VOIP - Test Set Conditions and MOS Results.xlsx"
Settings = ReaderSettings


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title="TCD-VoIP",
        folder=settings.path,
        licence="research use, with citation",
        credit="ratings: Harte, Gillen and Hines, QoMEX 2015",
        labels="listeners",
        split_origin="paper",
        split_note="test only, as in DAMOS and DNSMOS-C",
    )


def labels(settings: Settings) -> pd.DataFrame:
    table = pd.read_excel(locate(settings.path, WORKBOOK), sheet_name="Subjective Test Scores")
    table["id"] = table["Filename"].map(clip_id)
    name_parts = table["id"].str.split("_")
    kind = name_parts.str[2].str.lower()
    clips = table[["id"]].assign(
        split="test",
        group=name_parts.str[3],
        # Condition numbers restart for each kind of damage.
        system=kind + "-" + table["ConditionID"].astype(str),
        degradation=kind,
    )
    listeners = [column for column in table if isinstance(column, int)]
    votes = table.melt("id", listeners, var_name="listener", value_name="mos")
    return clips.merge(per_clip(votes.astype({"mos": float})))


def list_clips(settings: Settings) -> Corpus:
    return match_audio(describe(settings), labels(settings), settings.subset)
