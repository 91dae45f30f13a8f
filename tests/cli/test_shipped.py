"""The model in the package, as a user meets it straight after install."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.signal import butter, resample_poly, sosfilt

import earmark as api
from earmark.audio.loading import find_audio, load_audio
from earmark.core.files import file_sha256
from earmark.core.shipped import SHIPPED
from tests.signals import babble, white, write

WEIGHTS = SHIPPED / "model" / "model.safetensors"
SPAN = slice(32000, 64000)


def table(earmark, *arguments):
    status, text = earmark(*arguments)
    assert status == 0
    return pd.read_csv(io.StringIO(text))


def test_it_is_the_default_of_both_commands_and_its_hash_finds_its_lineage(
    earmark, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    noisy = babble(6)
    noisy[SPAN] += white(2)
    write(tmp_path / "a.wav", noisy)
    score, frames = table(earmark, "score", "a.wav"), table(earmark, "locate", "a.wav", "--frames")
    digest = file_sha256(WEIGHTS)
    assert {*score["weights_sha256"], *frames["weights_sha256"]} == {digest}
    assert frames["mos_raw"].min() < score["mos_raw"][0] < frames["mos_raw"].max()
    assert 0 < score["mos_std"][0] < 1
    status, text = earmark("lineage", digest[:12])
    assert status == 0 and "Distill-MOS" in text and "LibriSpeech" in text


def test_it_is_small_and_inherits_no_restriction():
    assert WEIGHTS.stat().st_size <= 5_000_000
    record = json.loads((SHIPPED / "lineage.json").read_text())
    assert not {"non-commercial", "no redistribution", "none stated"} & set(record["terms"])
    assert file_sha256(WEIGHTS)[:12] in (SHIPPED / "README.md").read_text()


@pytest.fixture(scope="module")
def speech(real_data):
    clips = map(load_audio, find_audio(real_data / "LibriSpeech")[:12])
    return [clip[:128000] for clip in clips if len(clip) >= 128000][:6]


def packets_lost(audio):
    return audio * np.repeat(np.arange(100) % 5 > 0, 320)


DAMAGE = {
    "B1": lambda audio: audio + white(2, level=audio.std() / 3),
    "C2": lambda audio: audio.clip(*np.quantile(audio, (0.12, 0.88))),
    "C4": lambda audio: sosfilt(butter(8, 1200, "high", fs=16000, output="sos"), audio),
    "C6": packets_lost,
}


@pytest.mark.parametrize("code", DAMAGE)
def test_it_finds_names_and_rates_damage_that_our_renderer_did_not_make(speech, code):
    clips = [clip.copy() for clip in speech]
    for clip in clips:
        clip[SPAN] = DAMAGE[code](clip[SPAN])
    frames = api.locate(clips, 16000, frames=True)
    inside = frames[frames["start"].between(2.0, 3.85)]
    outside = frames[~frames["start"].between(1.7, 4.1)]
    assert inside["distorted"].mean() > 0.75 and outside["distorted"].mean() < 0.1
    assert inside["distortion"].mode()[0] == code
    assert inside["mos"].mean() < outside["mos"].mean() - 0.3


def test_a_narrow_line_is_damage_unless_it_is_a_call(speech):
    narrow = [resample_poly(clip, 1, 2) for clip in speech]
    assert api.locate(narrow, 8000, frames=True)["distorted"].mean() > 0.9
    assert api.locate(narrow, 8000, frames=True, call=True)["distorted"].mean() < 0.1


def test_level_and_long_silence_barely_matter(speech):
    clip, silence = speech[0], np.zeros(40 * 16000, np.float32)
    plain, quiet, paused = api.score(
        [clip, clip / 8, np.concatenate([silence, clip, silence])], 16000
    )["mos"]
    assert quiet == pytest.approx(plain, abs=0.05)
    assert paused == pytest.approx(plain, abs=0.4)
    assert (
        api.locate(np.concatenate([silence, clip]), 16000, frames=True)["distorted"][:240].sum()
        == 0
    )
