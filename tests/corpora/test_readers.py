import json
import random

import numpy as np
import pandas as pd
import pytest
import soundfile

from earmark.core.errors import EarmarkError
from earmark.corpora.manifest import Corpus
from earmark.corpora.readers import tcd_voip
from earmark.corpora.reading import Declared
from tests.signals import tone, write


def declared(reader, path, **settings):
    return Declared.parse({"reader": reader, "path": str(path), **settings}, "corpora.x")


def labels(reader, path, **settings):
    corpus = declared(reader, path, **settings)
    return corpus.reader.labels(corpus.settings).set_index("id")


def sizes(clips):
    return [int((clips["split"] == split).sum()) for split in ("train", "val", "test")]


def touch(folder, *paths):
    """Listing decodes nothing, so empty files stand for audio."""
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).touch()


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def read(reader, path, **settings):
    return declared(reader, path, **settings).read()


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
    read("brspeechmos", portuguese).save(portuguese / "saved")
    corpus = Corpus.load(portuguese / "saved")
    assert corpus.clips["mos"].tolist() == [3, 3.5, 4]
    assert corpus.clips["num_samples"].tolist() == [32000] * 3
    assert corpus.split("val").paths() == [portuguese / "data/vits/1.flac"]
    assert corpus.info.title == "BRSpeechMOS (re-encoded copy)"


def test_missing_audio_is_refused_or_named_as_a_subset(portuguese):
    (portuguese / "data/vits/0.flac").unlink()
    with pytest.raises(EarmarkError, match="lacks 1 of its 3 files"):
        read("brspeechmos", portuguese)
    assert "subset, 2 of 3" in read("brspeechmos", portuguese, subset=True).info.title


def test_a_rated_clip_that_cannot_be_read_is_an_error(portuguese):
    (portuguese / "data/vits/0.flac").write_text("x")
    with pytest.raises(EarmarkError, match=r"0\.flac: unreadable"):
        read("brspeechmos", portuguese)


def test_real_librispeech(real_data):
    corpus = declared("librispeech", real_data, subset=True).list_clips()
    assert corpus.clips["group"].nunique() == 220 and "subset" in corpus.info.title


def test_real_tcd_voip_matches_its_workbook(real_data):
    clips = declared("tcd_voip", real_data / "TCD-VOIP").list_clips().clips.set_index("id")
    sheet = pd.read_excel(real_data / "TCD-VOIP" / tcd_voip.WORKBOOK, "Subjective Test Scores")
    assert clips.loc[sheet["Filename"].str[:-4], "mos"].tolist() == pytest.approx(
        sheet["sample MOS"].tolist()
    )
    assert clips["system"].nunique() == 96
    counts = {"chop": 96, "noise": 96, "echo": 80, "clip": 56, "compspkr": 56}
    assert clips["degradation"].value_counts().to_dict() == counts


def test_the_same_audio_in_two_splits_is_reported_whatever_its_container(portuguese, capsys):
    samples, _ = soundfile.read(portuguese / "data/vits/0.flac", dtype="int16")
    (portuguese / "data/vits/2.flac").unlink()
    write(portuguese / "data/vits/2.wav", samples)
    assert read("brspeechmos", portuguese).info.in_two_splits == [["data/vits/0", "data/vits/2"]]
    assert "0.flac (train) = data/vits/2.wav (test)" in capsys.readouterr().err


def test_a_label_file_that_is_absent_or_not_the_publishers_is_named(tmp_path):
    with pytest.raises(EarmarkError, match=r"has no pstn_train\.csv"):
        labels("pstn", tmp_path)
    put(tmp_path / "pstn_train.csv", "filename,score\na.wav,3\n")
    with pytest.raises(EarmarkError, match="no column 'MOS'"):
        labels("pstn", tmp_path)
    put(tmp_path / "pstn_train.csv", "filename,MOS,std\na.wav,35,1\n")
    with pytest.raises(EarmarkError, match=r"clip a has the mos 35\.0, outside 1 to 5"):
        declared("pstn", tmp_path).list_clips()


def test_bvcc_without_its_blizzard_audio_says_how_to_get_it(tmp_path):
    for number, name in enumerate(["TRAINSET", "DEVSET", "TESTSET"]):
        put(tmp_path / "main/DATA/sets" / name, f"s,s-u{number}.wav,4,x,{{}}_18-29_me_Male\n")
    touch(tmp_path, "main/DATA/wav/s-u0.wav")
    with pytest.raises(EarmarkError, match=r"lacks 2 of its 3 files, such as s-u1.*01_get\.py"):
        declared("bvcc", tmp_path).list_clips()


def test_nisqa_conditions_are_systems_only_in_its_test_sets(tmp_path):
    parts = ["TRAIN_SIM", "VAL_LIVE", "TEST_FOR", "TEST_P501"]
    paths = [f"NISQA_{part}/deg/c1.wav" for part in parts]
    touch(tmp_path / "NISQA_Corpus", *paths, "NISQA_TEST_FOR/ref/c1.wav")
    rows = "".join(f"1.0,3,0.5,{path}\n" for path in paths)
    put(tmp_path / "NISQA_Corpus/NISQA_corpus_file.csv", f"con,mos,mos_std,filepath_deg\n{rows}")
    corpus = declared("nisqa", tmp_path, split="damos").list_clips()
    assert corpus.clips["path"].tolist() == [f"NISQA_Corpus/{path}" for path in paths]
    assert corpus.clips["system"].fillna("").tolist() == ["", "", "TEST_FOR-1", "TEST_P501-1"]
    assert corpus.info.split_origin == "ours"


@pytest.mark.parametrize("folder", ["withReverberationTrainDev", "withReverberationTrainDevMOS"])
def test_tencent_finds_its_second_folder_under_either_name(tmp_path, folder):
    for kind, prefix in (("without", ""), ("with", "MOS")):
        row = f"./{kind}ReverberationTrainDev{prefix}/1.wav,2"
        put(tmp_path / f"top/{kind}ReverberationTrainDevMOS.csv", f"deg_wav,mos\n{row}\n")
    paths = ["top/withoutReverberationTrainDev/1.wav", f"top/{folder}/1.wav"]
    touch(tmp_path, *paths)
    assert declared("tencent", tmp_path).list_clips().clips["path"].tolist() == paths


def test_somos_reads_the_clean_votes_and_keeps_system_ids_as_text(tmp_path):
    for number, name in enumerate(["TRAINSET", "VALIDSET", "TESTSET"]):
        for kind, votes in (("clean", (2, 5)), ("full", (1, 1))):
            rows = "".join(f"7,LJ{number}_007.wav,{vote},w{vote}\n" for vote in votes)
            header = "systemId,utteranceId,choice,listenerId\n"
            put(tmp_path / "training_files/split1" / kind / name, header + rows)
        touch(tmp_path, f"audios/LJ{number}_007.wav")
    clips = declared("somos", tmp_path).list_clips().clips
    assert sizes(clips) == [1, 1, 1]
    assert clips.loc[0, ["system", "mos", "listeners"]].tolist() == ["007", 3.5, ["w2", "w5"]]


def test_chime_has_a_column_for_each_scale_and_no_reference_clips(tmp_path):
    scales = {"SIG": (4, 5), "BAK": (1, 2), "OVRL": (2, 4)}
    rows = [
        (condition, "S01_P01_0", scale, str(list(votes)), np.mean(votes))
        for condition in ("C0", "C1", "ref")
        for scale, votes in scales.items()
    ]
    table = pd.DataFrame(rows, columns=["condition", "sample", "scale", "rating_list", "MOS"])
    put(tmp_path / "listening_test/MOS_results_listening_test.csv", table.to_csv())
    touch(tmp_path / "listening_test/data", *(f"{c}/S01_P01_0.wav" for c in ("c0", "c1", "ref")))
    clips = declared("chime7_udase", tmp_path).list_clips().clips
    assert clips[["system", "sig", "bak", "mos", "votes"]].to_numpy().tolist() == [
        [condition, 4.5, 1.5, 3, [2, 4]] for condition in ("C0", "C1")
    ]


def test_responses_leave_out_the_noises_among_them_and_know_their_rooms(tmp_path):
    top = "datasets/impulse_responses/SLR28/RIRS_NOISES"
    touch(
        tmp_path / top,
        "pointsource_noises/noise-free-sound-0000.wav",
        "real_rirs_isotropic_noises/RVB2014_type1_noise_largeroom1_1.wav",
        "real_rirs_isotropic_noises/RVB2014_type1_rir_largeroom1_far_angla.wav",
        "simulated_rirs/smallroom/Room001/Room001-00001.wav",
    )
    touch(tmp_path, "datasets/noise/door_Freesound_validated_12_3.wav", "datasets/clean/a.wav")

    def groups(reader, **settings):
        return declared(reader, tmp_path, **settings).list_clips().clips["group"].tolist()

    assert groups("dns", part="responses") == ["RVB2014/largeroom1", "smallroom/Room001"]
    assert groups("dns", part="noise") == ["12"]
    assert groups("openslr28", subset=True) == ["RVB2014/largeroom1"]
    with pytest.raises(EarmarkError, match="lacks 324 of its 325"):
        groups("openslr28")


def test_real_bvcc_votes_give_the_published_means(real_data):
    folder = real_data / "labels-only/bvcc"
    clips = labels("bvcc", folder)
    assert sizes(clips) == [4974, 1066, 1066] and clips["system"].nunique() == 187
    assert set(clips["listeners"].map(lambda names: len(set(names)))) == {8}
    for split in ("train", "val", "test"):
        means = pd.read_csv(folder / f"main/DATA/sets/{split}_mos_list.txt", header=None)
        rows = clips.loc[means[0].str[:-4]]
        assert set(rows["split"]) == {split} and np.allclose(rows["mos"], means[1])


def test_real_nisqa_splits(real_data, tmp_path):
    table = real_data / "labels-only/nisqa/NISQA_corpus_mos.csv"
    (tmp_path / "NISQA_corpus_file.csv").symlink_to(table)
    expected = {
        "sim": [10000, 1250, 1250],
        "damos": [11020, 2700, 712],
        "for": [0, 0, 240],
        "p501": [0, 0, 240],
        "livetalk": [0, 0, 232],
    }
    clips = {split: labels("nisqa", tmp_path, split=split) for split in expected}
    assert {split: sizes(rows) for split, rows in clips.items()} == expected
    order = np.random.RandomState(1997).permutation(2500)
    halved = clips["sim"][clips["sim"].index.str.startswith("NISQA_VAL_SIM")]
    assert order[:3].tolist() == [2122, 2493, 1620]
    assert set(np.flatnonzero(halved["split"] == "val")) == set(order[:1250])


def test_real_tencent_split(real_data):
    clips = labels("tencent", real_data / "labels-only/tencent")
    assert sizes(clips) == [8000, 2000, 1563] and clips.index.is_unique
    assert clips.index[0].startswith("withoutRev") and clips["mos"].between(1, 5).all()
    order = np.random.RandomState(1997).permutation(len(clips))
    assert set(np.flatnonzero(clips["split"] == "test")) == set(order[10000:])


def test_real_pstn_tests_on_the_clips_that_sheet_holds_out(real_data):
    clips = labels("pstn", real_data / "labels-only/pstn")
    assert sizes(clips) == [47556, 5283, 5870] and clips["mos"].between(1, 5).all()
    names = clips.index.tolist()
    random.Random(1337).shuffle(names)
    assert set(clips.index[clips["split"] == "test"]) == set(names[:5870])


def test_real_vmc24_votes_give_its_means_and_no_utterance_is_in_two_splits(real_data):
    clips = declared("vmc24_track3", real_data / "VMC24-track3").list_clips().clips
    assert sizes(clips) == [168, 56, 56] and clips["system"].nunique() == 7
    assert np.allclose(clips["votes"].map(np.mean), clips["mos"], atol=0.005)
    assert clips.groupby("group")["split"].nunique().max() == 1
    assert sizes(labels("vmc24_track3", real_data / "VMC24-track3", split="test")) == [0, 0, 280]


def test_real_esc50_has_classes_and_no_ratings(real_data):
    corpus = declared("esc50", real_data / "ESC-50", subset=True).list_clips()
    assert corpus.info.title == "ESC-50 (re-encoded copy; subset, 414 of 2,000 files)"
    assert corpus.clips["degradation"].nunique() == 50 and "mos" not in corpus.clips


def test_real_brspeechmos_differs_from_its_tables_only_by_their_fault(real_data):
    folder = real_data / "BRSpeechMOS"
    stated = pd.concat(pd.read_csv(folder / f"{split}.csv") for split in ("train", "val", "test"))
    found = labels("brspeechmos", folder)["mos"].to_numpy()
    differs = abs(found - stated["mos"].to_numpy()) > 0.01
    assert (stated["mos"][differs].tolist(), found[differs].tolist()) == ([4875], [4.875])


def test_a_new_reader_is_told_of_a_misnamed_column(tmp_path, monkeypatch):
    corpus = declared("pstn", tmp_path)
    clips = pd.DataFrame({"id": ["a"], "path": ["a.wav"], "score": [3.0]})
    monkeypatch.setattr(corpus.reader, "list_clips", lambda _: Corpus(corpus.describe(), clips))
    with pytest.raises(EarmarkError, match=r"no column 'split'.*'mos'.*unknown column 'score'"):
        corpus.list_clips()
