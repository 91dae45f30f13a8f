"""BRSpeechMOS: Brazilian Portuguese, synthetic and natural, with the release's own split."""

import json
from pathlib import Path, PurePosixPath

import pandas as pd

from earmark.corpora.manifest import SPLITS, Corpus, CorpusInfo
from earmark.corpora.scanning import ReaderSettings, list_audio, match_audio, scan, without_suffix
from earmark.corpora.votes import with_votes

Settings = ReaderSettings


def read(settings: Settings) -> Corpus:
    folder = Path(settings.path)
    on_disk = {without_suffix(path): path for path in list_audio(folder)}
    table = pd.concat(
        [pd.read_csv(folder / f"{split}.csv").assign(split=split) for split in SPLITS],
        ignore_index=True,
    )
    clips = pd.DataFrame(
        {
            "id": table["filepath"].map(without_suffix),
            "split": table["split"],
            "system": table["condition"] + "/" + table["db"],
            "degradation": table["condition"],
        }
    )
    # The tables' own means are not used: val.csv gives one of them as 4875.
    rated = json.loads((folder / "mos_scores_evaluations.json").read_bytes())["audio"]
    votes = [
        {who: vote["score"] for who, vote in rated.get(PurePosixPath(name).name, {}).items()}
        for name in clips["id"]
    ]
    clips, title = match_audio(with_votes(clips, votes), on_disk, "BRSpeechMOS", settings.subset)
    info = CorpusInfo(
        title=title,
        folder=settings.path,
        licence="none stated",
        credit="ratings: Oliveira et al., arXiv 2306.09979",
        labels="listeners",
    )
    return scan(info, clips)
