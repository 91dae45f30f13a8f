"""The DNS Challenge's noise or room responses, from any edition."""

import re
from pathlib import Path
from typing import Literal

import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.corpora.listing import ReaderSettings, list_audio
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.responses import responses

_FOLDERS = {"noise": {"noise", "noise_fullband"}, "responses": {"impulse_responses"}}
_CUT_FROM_ONE_RECORDING = re.compile(r"Freesound_validated_(\d+)_\d+")


class Settings(ReaderSettings):
    part: Literal["noise", "responses"] = "noise"


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title=f"DNS Challenge {settings.part}",
        folder=settings.path,
        licence="CC BY 4.0, CC0, CC BY-SA 3.0" if settings.part == "noise" else "Apache 2.0",
        credit="Microsoft's DNS Challenge, from AudioSet, Freesound, DEMAND and OpenSLR",
        restricted=False,
    )


def list_clips(settings: Settings) -> Corpus:
    """No edition states how many files it has, so the title gives this copy's count."""
    wanted, top = _FOLDERS[settings.part], Path(settings.path).name
    paths = [path for path in list_audio(settings.path) if wanted & {top, *path.split("/")}]
    if not paths:
        raise EarmarkError(
            f"{settings.path} has no audio in a folder {' or '.join(sorted(wanted))}"
        )
    if settings.part == "responses":
        clips = responses(paths)
    else:
        recordings = [
            (match := _CUT_FROM_ONE_RECORDING.search(path)) and match[1] for path in paths
        ]
        clips = pd.DataFrame({"id": paths, "path": paths, "group": recordings})
    info = describe(settings)
    return Corpus(info, clips).with_info(title=f"{info.title} ({len(clips):,} files)")
