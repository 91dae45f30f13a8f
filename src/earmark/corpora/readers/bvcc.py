"""BVCC, the VoiceMOS 2022 main track: synthetic speech with eight listeners' votes a clip."""

import pandas as pd

from earmark.corpora.listing import MissingFilesError, ReaderSettings, match_audio, read_labels
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.matching import clip_id
from earmark.corpora.votes import per_clip

Settings = ReaderSettings
_VOTES = {"train": "TRAINSET", "val": "DEVSET", "test": "TESTSET"}
_COLUMNS = {"system": str, "file": str, "mos": float, "unused": str, "about_listener": str}


def describe(settings: Settings) -> CorpusInfo:
    return CorpusInfo(
        title="BVCC",
        folder=settings.path,
        licence="ratings BSD 3-Clause; Blizzard audio not for redistribution or commercial use",
        credit="ratings: Yamagishi Laboratory, National Institute of Informatics",
        labels="listeners",
        split_origin="paper",
        split_note="the official lists, as in DAMOS and DNSMOS-C",
    )


def labels(settings: Settings) -> pd.DataFrame:
    table = pd.concat(
        [
            read_labels(settings.path, f"sets/{name}", _COLUMNS, names=list(_COLUMNS)).assign(
                split=split
            )
            for split, name in _VOTES.items()
        ],
        ignore_index=True,
    )
    votes = table[["system", "split", "mos"]].assign(
        id=table["file"].map(clip_id),
        # The rest of this field is the listener's age, sex and hearing.
        listener=table["about_listener"].str.split("_").str[2],
    )
    return per_clip(votes)


def list_clips(settings: Settings) -> Corpus:
    try:
        return match_audio(describe(settings), labels(settings), settings.subset)
    except MissingFilesError as error:
        raise MissingFilesError(
            f"{error}. The archive leaves out the Blizzard audio. To add it, accept the terms at "
            "https://www.cstr.ed.ac.uk/projects/blizzard/data.html, install SoX and sv56demo, and "
            f"run 01_get.py, 02_gather.py and 03_preprocess.py in order where they lie under "
            f"{settings.path}. They need 74 GB of disk"
        ) from None
