"""TCD-VoIP: five kinds of VoIP damage, rated by 24 listeners. All of it is a test split."""

from pathlib import Path

import pandas as pd

from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.scanning import ReaderSettings, list_audio, match_audio, scan, without_suffix
from earmark.corpora.votes import with_votes

WORKBOOK = "TCD VOIP - Test Set Conditions and MOS Results.xlsx"
Settings = ReaderSettings


def read(settings: Settings) -> Corpus:
    folder = Path(settings.path)
    # Copies differ in their folders, but not in their file names.
    on_disk = {Path(path).stem: path for path in list_audio(folder)}
    table = pd.read_excel(folder / WORKBOOK, sheet_name="Subjective Test Scores")
    ids = table["Filename"].map(without_suffix)
    name_parts = ids.str.split("_")
    kind = name_parts.str[2].str.lower()
    clips = pd.DataFrame(
        {
            "id": ids,
            "split": "test",
            "group": name_parts.str[3],
            # Condition numbers restart for each kind of damage.
            "system": kind + "-" + table["ConditionID"].astype(str),
            "degradation": kind,
        }
    )
    votes = table[[column for column in table if isinstance(column, int)]].to_dict("records")
    clips, title = match_audio(with_votes(clips, votes), on_disk, "TCD-VoIP", settings.subset)
    info = CorpusInfo(
        title=title,
        folder=settings.path,
        licence="research use, with citation",
        credit="ratings: Harte, Gillen and Hines, QoMEX 2015",
        labels="listeners",
    )
    return scan(info, clips)
