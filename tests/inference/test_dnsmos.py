import numpy as np
import pytest
from speechmos import dnsmos as speechmos

from earmark.audio.loading import AudioError, find_audio, load_audio
from earmark.inference import dnsmos
from earmark.inference.dnsmos import Dnsmos

RATE = 16000
COLUMNS = {"OVRL": "ovrl_mos", "SIG": "sig_mos", "BAK": "bak_mos", "P808_MOS": "p808_mos"}


@pytest.fixture(scope="module")
def model():
    return Dnsmos()


@pytest.fixture(scope="module")
def speech(real_data):
    clips = [load_audio(path) for path in find_audio(real_data / "LibriSpeech")[:6]]
    return np.concatenate(clips)[: 35 * RATE]


def hum(seconds):
    """A buzz that comes in syllables, with digital silence between them."""
    t = np.arange(round(seconds * RATE)) / RATE
    buzz = sum(np.sin(2 * np.pi * k * (120 * t + 2 * np.sin(3 * t))) / k for k in range(1, 12))
    return (0.1 * buzz * np.maximum(np.sin(2 * np.pi * 2.3 * t), 0)).astype(np.float32)


def damaged(waveform, start, end):
    result = waveform.copy()
    span = result[round(start * RATE) : round(end * RATE)]
    span += np.random.default_rng(0).uniform(-0.3, 0.3, len(span))
    return result


def assert_matches_speechmos(waveform, personalized):
    expected = speechmos.run(waveform, RATE, "dnsmos_personalized" if personalized else "dnsmos")
    row = Dnsmos(personalized).official(waveform)
    for column, name in COLUMNS.items():
        assert row[column] == pytest.approx(expected[name], abs=1e-4)


@pytest.mark.parametrize(("seconds", "personalized"), [(2.9, False), (11.3, True)])
def test_official_matches_speechmos(seconds, personalized):
    assert_matches_speechmos(hum(seconds), personalized)


def test_official_matches_speechmos_on_speech_with_skipped_windows(speech):
    assert_matches_speechmos(speech, personalized=False)


def test_whole_hears_the_damage_that_official_misses(model, speech):
    official, whole = model.official(speech), model.whole(speech)
    middle, end = damaged(speech, 16, 24), damaged(speech, 34.1, 35)
    assert model.official(middle) == model.official(end) == official
    assert model.whole(middle)["mos"] < whole["mos"] - 0.2
    assert model.whole(end)["mos"] < whole["mos"] - 0.002


def test_whole_hears_past_the_last_full_hop(model):
    clean = hum(9.9)
    assert model.whole(damaged(clean, 9.2, 9.9))["bak"] < model.whole(clean)["bak"] - 0.01


def test_whole_and_official_agree_where_their_windows_do(model):
    row = model.official(hum(5))
    expected = {"mos": row["OVRL"], "sig": row["SIG"], "bak": row["BAK"], "p808": row["P808_MOS"]}
    assert model.whole(hum(5)) == expected


def test_scores_do_not_depend_on_earlier_clips(model):
    model.whole(damaged(hum(1), 0, 1))
    assert model.whole(hum(2)) == Dnsmos().whole(hum(2))


def test_reduced_precision_stays_close(model):
    if dnsmos.torch.backends.cpu.get_cpu_capability() != "AVX512":
        pytest.skip("needs AVX-512")
    exact, reduced = model.whole(hum(3)), Dnsmos(reduced_precision=True).whole(hum(3))
    assert reduced != exact
    assert reduced == pytest.approx(exact, abs=0.01)


def test_reduced_precision_is_ignored_without_the_hardware(model, monkeypatch, capsys):
    monkeypatch.setattr(dnsmos.torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    assert Dnsmos(reduced_precision=True).whole(hum(1)) == model.whole(hum(1))
    assert "lacks AVX-512" in capsys.readouterr().err


@pytest.mark.parametrize("samples", [[], [0, np.nan], [0, -np.inf], [0, 1e30]])
def test_unusable_samples_are_refused(model, samples):
    with pytest.raises(AudioError):
        model.whole(np.array(samples, np.float32))


def test_the_hash_tells_the_weights_apart(model):
    assert Dnsmos().weights_sha256 == model.weights_sha256 != Dnsmos(True).weights_sha256
