"""LibriSpeech (OpenSLR 12): `<part>/<speaker>/<chapter>/*.flac`."""

from pathlib import PurePosixPath
from typing import Literal

import pandas as pd
from pydantic import Field

from earmark.corpora.listing import ReaderSettings, counted, list_audio, locate
from earmark.corpora.manifest import Corpus, CorpusInfo

FILES = {"dev-clean": 2703, "test-clean": 2620, "train-clean-100": 28539, "train-clean-360": 104014}


class Settings(ReaderSettings):
    parts: list[Literal["dev-clean", "test-clean", "train-clean-100", "train-clean-360"]] = Field(
        ["train-clean-100"], min_length=1
    )


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title=f"LibriSpeech {', '.join(sorted(set(settings.parts)))}",
        folder=settings.path,
        licence="CC BY 4.0",
        credit="Panayotov, Chen, Povey and Khudanpur",
        restricted=False,
    )


def list_clips(settings: Settings) -> Corpus:
    parts = sorted(set(settings.parts))
    paths = [
        f"{folder.relative_to(settings.path).as_posix()}/{path}"
        for folder in (locate(settings.path, part) for part in parts)
        for path in list_audio(str(folder))
    ]
    ids = [PurePosixPath(path).stem for path in paths]
    clips = pd.DataFrame({"id": ids, "path": paths, "group": [name.split("-")[0] for name in ids]})
    expected = sum(FILES[part] for part in parts)
    return counted(describe(settings), clips, expected, settings.subset, ".flac")
