"""OpenSLR 28: measured and simulated room responses, and point-source noises."""

from typing import Literal

import pandas as pd

from earmark.corpora.listing import ReaderSettings, counted, list_audio
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.responses import MEASURED, SIMULATED, responses

_PARTS = {
    "measured": (MEASURED, "measured responses", 325),
    "simulated": (SIMULATED, "simulated responses", 60_000),
    "noise": ("pointsource_noises", "noise", 843),
}


class Settings(ReaderSettings):
    part: Literal["measured", "simulated", "noise"] = "measured"


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title=f"OpenSLR 28 {_PARTS[settings.part][1]}",
        folder=settings.path,
        licence="Apache 2.0",
        credit="OpenSLR 28, from RWCP, REVERB 2014, Aachen AIR and MUSAN",
        restricted=False,
    )


def list_clips(settings: Settings) -> Corpus:
    folder, _, expected = _PARTS[settings.part]
    paths = [path for path in list_audio(settings.path) if folder in path.split("/")]
    is_noise = settings.part == "noise"
    clips = pd.DataFrame({"id": paths, "path": paths}) if is_noise else responses(paths)
    return counted(describe(settings), clips, expected, settings.subset)
