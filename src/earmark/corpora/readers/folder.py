"""Any folder of speech, noise or room responses."""

from pathlib import Path

import pandas as pd

from earmark.corpora.grouping import GroupRule, groups
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.scanning import ReaderSettings, list_audio, scan


class Settings(ReaderSettings):
    licence: str
    title: str | None = None
    credit: str = ""
    group: GroupRule = "auto"
    restricted: bool = True


def read(settings: Settings, jobs: int | None = None) -> Corpus:
    folder = Path(settings.path)
    paths = list_audio(folder)
    info = CorpusInfo(
        title=settings.title or folder.resolve().name,
        folder=settings.path,
        licence=settings.licence,
        credit=settings.credit,
        restricted=settings.restricted,
    )
    clips = pd.DataFrame({"id": paths, "path": paths, "group": groups(paths, settings.group)})
    return scan(info, clips, jobs)
