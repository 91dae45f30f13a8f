"""LibriSpeech (OpenSLR 12): `<part>/<speaker>/<chapter>/*.flac`."""

from pathlib import Path
from typing import Literal

import pandas as pd
from pydantic import Field

from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.scanning import ReaderSettings, list_audio, scan, titled, without_suffix

FILES = {"dev-clean": 2703, "test-clean": 2620, "train-clean-100": 28539, "train-clean-360": 104014}


class Settings(ReaderSettings):
    parts: list[Literal["dev-clean", "test-clean", "train-clean-100", "train-clean-360"]] = Field(
        ["train-clean-100"], min_length=1
    )


def read(settings: Settings) -> Corpus:
    parts = sorted(set(settings.parts))
    paths = [f"{part}/{path}" for part in parts for path in list_audio(Path(settings.path, part))]
    ids = [without_suffix(Path(path).name) for path in paths]
    info = CorpusInfo(
        title=titled(
            f"LibriSpeech {', '.join(parts)}",
            found=len(paths),
            expected=sum(FILES[part] for part in parts),
            subset=settings.subset,
            re_encoded=any(not path.endswith(".flac") for path in paths),
        ),
        folder=settings.path,
        licence="CC BY 4.0",
        credit="Panayotov, Chen, Povey and Khudanpur",
        restricted=False,
    )
    speakers = [name.split("-")[0] for name in ids]
    return scan(info, pd.DataFrame({"id": ids, "path": paths, "group": speakers}))
