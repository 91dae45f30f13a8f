"""The wider classes, each held to its name by measuring what it does."""

import numpy as np
import pytest
from scipy import signal

from earmark.audio.equalizing import random_equalizer
from earmark.audio.frames import runs
from earmark.audio.spectra import istft, stft
from earmark.distortions.base import Library
from earmark.distortions.wider import chopping, circuits, enhancement, interference, tempo
from tests.distortions.test_effects import INNER, apply, band_db, peak_hz, snr_db
from tests.signals import babble, level_db, tone, white, write

METHODS = ["wsola", "vocoder_512", "vocoder_2048"]


@pytest.mark.parametrize("size", [256, 400, 2048])
def test_frames_of_any_size_give_the_audio_back(size):
    speech = babble(1)
    np.testing.assert_allclose(istft(stft(speech, size), len(speech)), speech, atol=1e-6)


def test_an_echo_is_delayed_copies():
    impulse = np.zeros(16000, np.float32)
    impulse[100] = 1
    echoed = apply(interference.Echo(delay_ms=50, gain_db=-20, repeats=2), impulse)
    assert np.flatnonzero(abs(echoed) > 1e-6).tolist() == [100, 900, 1700]
    assert echoed[[900, 1700]] == pytest.approx([0.1, 0.01], rel=1e-4)


def test_a_coloured_echo_keeps_its_delay_and_its_level():
    impulse = np.zeros(16000, np.float32)
    impulse[100] = 1
    echo = interference.Echo(delay_ms=50, gain_db=-20, repeats=1, colour_db=6)
    returned = apply(echo, impulse) - impulse
    assert abs(returned[:900]).max() < 1e-6 and abs(returned[901:]).max() > 1e-3
    assert np.linalg.norm(returned) == pytest.approx(0.1, rel=1e-3)


def test_a_competing_talker_is_speech_and_not_noise(tmp_path):
    write(tmp_path / "talker.wav", tone(700, 2))
    library = Library(noises=[("absent.wav", 1)], talkers=[(str(tmp_path / "talker.wav"), 32000)])
    prior = interference.CompetingTalker.Prior(snr_db=10, below_peak_db=35)
    effect = interference.CompetingTalker.draw(prior, np.random.default_rng(0), library)
    added = apply(effect, np.zeros(24000, np.float32))
    assert peak_hz(added) == pytest.approx(700, abs=2)
    assert level_db(added[INNER]) == pytest.approx(20 * np.log10(0.05) - 10, abs=0.2)


@pytest.mark.parametrize("method", ["subtraction", "mask"])
def test_enhancement_removes_much_of_the_noise_that_it_adds(method, tmp_path):
    write(tmp_path / "noise.wav", white(3))
    noise = {"noise_file": "noise.wav", "file_start": 0, "loop_start": 0, "below_peak_db": 35}
    speech = tone(500, 2)

    def snr(floor_db):
        effect = enhancement.Enhancement(
            snr_db=5, method=method, floor_db=floor_db, excess_db=3, **noise
        )
        return snr_db(speech, apply(effect, speech, noise_folder=tmp_path))

    assert snr(0) + 6 < snr(-40) < 60


def test_a_chop_mutes_as_often_and_as_long_as_asked():
    chopped = apply(chopping.Chop(per_second=4, gap_ms=40, fill="zeros"), np.ones(48000, "f4"))
    gaps = runs(chopped < 1)
    assert len(gaps) in (10, 11)
    assert all(630 <= end - start <= 640 for start, end in gaps)


def test_a_skipping_chop_jumps_ahead():
    ramp = np.arange(48000, dtype=np.float32)
    jumps = np.diff(apply(chopping.Chop(per_second=2, gap_ms=20, fill="skip"), ramp)[:40000])
    assert set(jumps.tolist()) == {1, 321}


@pytest.mark.parametrize("method", METHODS)
def test_a_textbook_stretch_changes_time_and_keeps_pitch(method):
    burst = np.concatenate([tone(440, 2), np.zeros(32000, np.float32)])
    stretched = tempo.TextbookStretch(rate=1.25, method=method).stretch(burst, 1.25)
    assert np.flatnonzero(abs(stretched) > burst.max() / 4)[-1] == pytest.approx(25600, abs=1200)
    assert peak_hz(stretched) == pytest.approx(440, abs=3)


@pytest.mark.parametrize("method", METHODS)
def test_a_textbook_shift_changes_pitch(method):
    shifted = apply(tempo.TextbookShift(semitones=-5, method=method), tone(440, 2))
    assert peak_hz(shifted) == pytest.approx(440 * 2 ** (-5 / 12), abs=3)


def test_few_bits_leave_few_values():
    assert len(np.unique(apply(circuits.FewBits(bits=4, mu=255), tone(441, 1)))) <= 17


@pytest.mark.parametrize("knee", ["hard", "soft"])
def test_overdrive_holds_the_peak_to_its_limit(knee):
    speech = tone(440, 1)
    driven = apply(circuits.Overdrive(limit_db=-20, knee=knee), speech)
    assert driven.max() == pytest.approx(speech.max() / 10, rel=1e-3)


def test_crude_resampling_leaves_an_image():
    held = apply(circuits.CrudeResampling(rate_hz=4000, between="hold"), tone(500, 1))
    assert band_db(held, 3450, 3550) > band_db(held, 450, 550) - 20


def test_a_causal_filter_does_not_answer_early():
    impulse = np.zeros(16000, np.float32)
    impulse[8000] = 1
    response = apply(circuits.CausalBandLimit(low_hz=300, high_hz=3400, order=4), impulse)
    gains = abs(signal.freqz(response, worN=[300, 1000, 3400], fs=16000)[1])
    assert not response[:8000].any()
    assert gains == pytest.approx([0.5**0.5, 1, 0.5**0.5], abs=0.01)


def test_an_equalizer_varies_as_much_as_asked():
    impulse, rng = np.eye(1, 1024, dtype=np.float32)[0], np.random.default_rng(0)
    at_4500 = [np.fft.rfft(random_equalizer(impulse, 3, rng))[288] for _ in range(300)]
    # One band's own deviation, and three quarters of the tilt's.
    assert np.std(20 * np.log10(np.abs(at_4500))) == pytest.approx(3 * 1.25, rel=0.15)
