import numpy as np
import pandas as pd
import pytest
import torch

import earmark
from earmark.audio import spool
from earmark.audio.units import to_pcm16
from earmark.models.p835 import scorer
from tests import checkpoints
from tests.signals import babble, white, write

PCM = to_pcm16(np.c_[babble(2.5, 1), babble(2.5, 2)]) & -256  # Exact in 8 bits too.
FLOATS = PCM / 32768
UNITS = ("frames", "per_file")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return checkpoints.save(checkpoints.damos(), tmp_path_factory.mktemp("m") / "m.safetensors")


def test_every_form_of_an_array_scores_as_its_file_does(tmp_path):
    """With a model that hears level, so that a wrong full scale shows."""
    model = checkpoints.save(checkpoints.dnsmos_pro(), tmp_path / "m.safetensors")
    forms = [
        write(tmp_path / "a.wav", PCM, 22050),
        FLOATS,
        PCM.T,
        PCM.astype(np.int32) << 16,
        ((PCM >> 8) + 128).astype(np.uint8),
        torch.from_numpy(PCM),
        torch.tensor(FLOATS.T, dtype=torch.bfloat16, requires_grad=True),
        FLOATS.mean(1) / 2,
    ]
    *same, quieter = earmark.score(forms, 22050, model=model)["mos"]
    assert same == [same[0]] * 7 and quieter != same[0]
    assert (to_pcm16(FLOATS) == PCM).all()


def test_the_tables_are_the_commands(model, tmp_path, request):
    command = request.getfixturevalue("earmark")
    write(tmp_path / "set/a.wav", PCM)
    (tmp_path / "set/b.wav").touch()
    for function, options, flags in (
        (earmark.score, {"per_channel": True}, ["score", "--per-channel"]),
        (earmark.locate, {"frames": True}, ["locate", "--frames"]),
        (earmark.locate, {"per_file": True}, ["locate", "--per-file"]),
    ):
        command(*flags, tmp_path / "set", "--model", model, "-o", tmp_path / "out.csv")
        found = function(tmp_path / "set", model=model, **options)
        pd.testing.assert_frame_equal(
            found, pd.read_csv(tmp_path / "out.csv"), check_dtype=False, check_column_type=False
        )


def test_a_score_depends_on_neither_its_batch_nor_the_cores(model):
    clip, threads = babble(9), torch.get_num_threads()
    alone = earmark.score(clip, 16000, model=model, jobs=2)["mos"][0]
    among = earmark.score([white(3), clip, white(20)], 16000, model=model, jobs=1)["mos"][1]
    assert alone == pytest.approx(among, abs=1e-5)
    assert torch.get_num_threads() == threads


def test_clips_shared_among_threads_score_as_they_do_alone():
    clips, before = (
        [babble(1 + n / 3, n) + white(1 + n / 3, level=n / 100) for n in range(6)],
        torch.get_num_threads(),
    )
    together = earmark.score(clips, 16000, jobs=3)["mos"].tolist()
    assert together == pytest.approx([earmark.score(c, 16000)["mos"][0] for c in clips], abs=1e-5)
    assert len(set(together)) == 6 and torch.get_num_threads() == before


def test_dnsmos_on_several_threads_is_dnsmos_on_one(monkeypatch):
    monkeypatch.setattr(scorer, "_WINDOWS_PER_RUN", 2)
    one, two = (earmark.score(babble(11.5), 16000, jobs=jobs) for jobs in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)


def test_unusable_arrays_get_rows_in_the_order_given(model):
    clips = [np.zeros(0), np.zeros((2, 0)), np.zeros(9000), np.full(9000, np.nan), PCM * 1.0]
    rows = earmark.score(clips, 16000, model=model)
    reasons = ["empty", "empty", "silent", "holds NaN", "out of range"]
    assert all(map(str.startswith, rows["error"], reasons, strict=True))
    assert rows["mos"].isna().all()
    assert rows["path"].tolist() == [f"array {index}" for index in range(5)]


def test_a_column_of_paths_is_not_taken_for_samples(model, tmp_path):
    paths = pd.Series([str(write(tmp_path / f"{name}.wav", PCM)) for name in "ba"])
    assert earmark.score(paths, model=model)["path"].tolist() == paths.tolist()


def test_a_name_that_is_not_unicode_is_kept(model):
    assert earmark.score("caf\udce9.wav", model=model)["path"][0] == "caf\udce9.wav"


@pytest.mark.parametrize(
    ("audio", "rate", "message"),
    [
        (FLOATS, None, "needs a sample_rate"),
        (FLOATS, 16, "needs a sample_rate"),
        (np.stack([FLOATS] * 2), 16000, "several clips as a list"),
        (PCM.astype(np.int64), 16000, "has type int64"),
        ([], 16000, "no audio"),
    ],
)
def test_what_would_need_a_guess_is_refused(audio, rate, message):
    with pytest.raises(earmark.EarmarkError, match=message):
        earmark.score(audio, rate)


def test_audio_kept_on_disk_gives_what_audio_in_memory_does(model, monkeypatch):
    clip = np.c_[babble(18), -babble(18)]

    def tables():
        located = (earmark.locate(clip, 16000, model=model, **{unit: True}) for unit in UNITS)
        return [earmark.score(clip[:170_000], 16000), *located]

    in_memory = tables()
    monkeypatch.setattr(spool, "_SAMPLES_IN_MEMORY", 1000)
    for found, expected in zip(tables(), in_memory, strict=True):
        assert found["error"].isna().all()
        pd.testing.assert_frame_equal(found, expected, check_exact=True)
