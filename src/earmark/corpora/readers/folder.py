"""Any folder of speech, noise or room responses."""

from pathlib import Path

import pandas as pd

from earmark.corpora.grouping import GroupRule, groups
from earmark.corpora.listing import ReaderSettings, list_audio
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.scanning import scan


class Settings(ReaderSettings):
    licence: str
    title: str | None = None
    credit: str = ""
    group: GroupRule = "auto"
    restricted: bool = True


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title=settings.title or Path(settings.path).resolve().name,
        folder=settings.path,
        licence=settings.licence,
        credit=settings.credit,
        restricted=settings.restricted,
    )


def list_clips(settings: Settings) -> Corpus:
    paths = list_audio(settings.path)
    clips = pd.DataFrame({"id": paths, "path": paths, "group": groups(paths, settings.group)})
    return Corpus(describe(settings), clips)


def read(settings: Settings, jobs: int | None = None) -> Corpus:
    """For commands that take a folder without params.yaml."""
    listed = list_clips(settings)
    return scan(listed.info, listed.clips, jobs)
