import json

import pandas as pd
import pytest

from earmark.core.errors import EarmarkError
from earmark.corpora.manifest import Corpus
from earmark.corpora.readers import brspeechmos, librispeech, tcd_voip
from tests.signals import tone, write


def read(reader, path, **settings):
    return reader.read(reader.Settings(reader="", path=str(path), **settings))


@pytest.fixture
def portuguese(tmp_path):
    votes = {}
    for number, split in enumerate(["train", "val", "test"]):
        write(tmp_path / f"data/vits/{number}.flac", tone(200 + number))
        row = f"./data/vits/{number}.wav,4875,synthesized,vits"
        (tmp_path / f"{split}.csv").write_text(f"filepath,mos,condition,db\n{row}\n")
        votes[str(number)] = {"id_1": {"score": "5"}, "id_2": {"score": str(number + 1)}}
    (tmp_path / "mos_scores_evaluations.json").write_text(json.dumps({"audio": votes}))
    return tmp_path


def test_brspeechmos_takes_its_means_from_the_votes_and_survives_saving(portuguese):
    read(brspeechmos, portuguese).save(portuguese / "saved")
    corpus = Corpus.load(portuguese / "saved")
    assert corpus.clips["mos"].tolist() == [3, 3.5, 4]
    assert corpus.clips["num_samples"].tolist() == [32000] * 3
    assert corpus.split("val").paths() == [portuguese / "data/vits/1.flac"]
    assert corpus.info.title == "BRSpeechMOS (re-encoded copy)"


def test_missing_audio_is_refused_or_named_as_a_subset(portuguese):
    (portuguese / "data/vits/0.flac").unlink()
    with pytest.raises(EarmarkError, match="lacks 1 of its 3 files"):
        read(brspeechmos, portuguese)
    assert "subset, 2 of 3" in read(brspeechmos, portuguese, subset=True).info.title


def test_a_rated_clip_that_cannot_be_read_is_an_error(portuguese):
    (portuguese / "data/vits/0.flac").write_text("x")
    with pytest.raises(EarmarkError, match=r"0\.flac: unreadable"):
        read(brspeechmos, portuguese)


def test_real_librispeech(real_data):
    corpus = read(librispeech, real_data / "LibriSpeech", subset=True)
    assert corpus.clips["group"].nunique() == 220 and "subset" in corpus.info.title


def test_real_tcd_voip_matches_its_workbook(real_data):
    clips = read(tcd_voip, real_data / "TCD-VOIP").clips.set_index("id")
    sheet = pd.read_excel(real_data / "TCD-VOIP" / tcd_voip.WORKBOOK, "Subjective Test Scores")
    assert clips.loc[sheet["Filename"].str[:-4], "mos"].tolist() == pytest.approx(
        sheet["sample MOS"].tolist()
    )
    assert clips["system"].nunique() == 96
    counts = {"chop": 96, "noise": 96, "echo": 80, "clip": 56, "compspkr": 56}
    assert clips["degradation"].value_counts().to_dict() == counts
