from pathlib import Path

import pandas as pd
import pytest

from earmark.core.files import file_sha256
from earmark.corpora.manifest import Corpus, CorpusInfo
from tests.signals import vowel, white, write


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """Six clips in each split, in a workspace. The noisier a clip is, the lower its ratings."""
    monkeypatch.chdir(tmp_path)
    rows = []
    for number in range(12):
        level = number % 6
        audio = vowel(0.5, 100 + 7 * number) + white(0.5, number, 0.1 / 2**level)
        path = write(Path("audio", f"{number}.wav"), audio)
        votes = {"ana": 1 + level // 2, "bia" if number % 2 else "caio": 1 + min(level, 4)}
        rows.append(
            {
                "id": str(number),
                "path": path.name,
                "sha256": file_sha256(path),
                "num_samples": len(audio),
                "split": "train" if number < 6 else "val",
                "system": f"s{level // 2}",
                "mos": sum(votes.values()) / 2,
                "votes": list(votes.values()),
                "listeners": list(votes),
            }
        )
    return Corpus(CorpusInfo(title="Tones", folder="audio", licence="CC0"), pd.DataFrame(rows))
