import shutil

import pandas as pd
import pytest

from earmark.core.errors import EarmarkError
from earmark.corpora.manifest import Corpus
from earmark.corpora.own import OwnCorpus
from earmark.synthesis.splits import Splitting
from tests.signals import tone, write

TABLE = pd.DataFrame(
    {"file": f"s{n % 12}/{n:03d}.wav", "speaker": f"s{n % 12}", "mos": 1 + n / 10}
    for n in range(36)
)


@pytest.fixture
def read(tmp_path):
    for number, name in enumerate(TABLE["file"]):
        write(tmp_path / "audio" / name, tone(200 + number, 0.1))

    def read(table=TABLE, seed=0, **settings):
        table.to_csv(tmp_path / "ratings.csv", index=False)
        own = OwnCorpus(
            audio=str(tmp_path / "audio"), ratings=str(tmp_path / "ratings.csv"), **settings
        )
        own.read(Splitting(seed=seed)).save(tmp_path)
        return Corpus.load(tmp_path)

    return read


def test_a_drawn_split_keeps_speakers_together_and_follows_only_its_seed(read):
    corpus = read()
    splits = corpus.clips["split"]
    assert set(splits) == {"train", "val", "test"}
    assert splits.groupby(corpus.clips["group"]).nunique().max() == 1
    assert corpus.info.restricted and corpus.info.split_origin == "ours"
    assert read(TABLE[::-1]).clips.equals(corpus.clips)
    assert read(TABLE[["file", "mos"]], group="folder").clips.equals(corpus.clips)
    assert not read(seed=1).clips["split"].equals(splits)


def test_a_given_split_is_kept_and_only_a_missing_val_is_drawn(read):
    given = read(TABLE.assign(split=["Train", "dev", "TEST"] * 12))
    assert given.info.split_origin == "user" and len(given.split("val").clips) == 12
    clips = read(TABLE.assign(split=["train", "train", "test"] * 12)).clips
    assert clips["split"].eq("test").equals(given.clips["split"].eq("test"))
    assert set(clips["split"]) == {"train", "val", "test"}
    assert set(read(split="test").clips["split"]) == {"test"}


def test_copies_of_a_clip_are_drawn_together_and_reported_when_given_apart(read, tmp_path):
    for name in TABLE["file"][1:20]:
        shutil.copy(tmp_path / "audio" / TABLE["file"][0], tmp_path / "audio" / name)
    assert read(TABLE[["file", "mos"]]).info.in_two_splits == []
    (copies,) = read(TABLE.assign(split=["train", "val", "test"] * 12)).info.in_two_splits
    assert sorted(copies) == sorted(TABLE["file"][:20].str[:-4])


def test_missing_files_are_refused_with_their_count_unless_a_subset_is_asked_for(read, tmp_path):
    shutil.rmtree(tmp_path / "audio/s1")
    with pytest.raises(
        EarmarkError, match=r"lacks 3 of its 36 files, such as 's1/001.wav' in row 3"
    ):
        read()
    assert read(subset=True).info.title == "audio (subset, 33 of 36 files)"


def test_files_that_differ_only_in_their_suffix_are_two_clips(read, tmp_path):
    write(tmp_path / "audio/s0/000.flac", tone(900, 0.1))
    clips = read(pd.concat([TABLE, TABLE[:1].assign(file="s0/000.flac", mos=5)])).clips
    rated = dict(zip(clips["path"], clips["mos"], strict=True))
    assert (len(rated), rated["s0/000.wav"], rated["s0/000.flac"]) == (37, 1, 5)


def test_two_names_for_one_file_are_refused(read):
    with pytest.raises(EarmarkError, match=r"row 38: '000' and .* row 2 both mean s0/000\.wav"):
        read(pd.concat([TABLE, TABLE[:1].assign(file="000")]))
