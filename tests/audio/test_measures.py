import numpy as np
import pyloudnorm
import pytest

from earmark.audio.editing import blend, loop
from earmark.audio.loudness import integrated_lufs
from earmark.audio.spectra import istft, mel_filters, stft
from tests.signals import babble, tone, white


@pytest.mark.parametrize("seed", range(3))
def test_loudness_is_pyloudnorms(seed):
    speech = babble(7, seed)
    expected = pyloudnorm.Meter(16000).integrated_loudness(speech)
    assert integrated_lufs(speech) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("length", [1, 511, 2560, 4001])
def test_the_spectrum_inverts(length):
    audio = white(1)[:length]
    np.testing.assert_allclose(istft(stft(audio), length), audio, atol=1e-6)


def test_mel_filters_are_slaneys():
    from transformers.audio_utils import mel_filter_bank

    expected = mel_filter_bank(201, 80, 0, 8000, 16000, norm="slaney", mel_scale="slaney").T
    np.testing.assert_allclose(mel_filters(80, 400), expected, atol=1e-7)


def test_a_loop_has_no_click_at_its_seams():
    clip = tone(100, 0.5025)  # It ends on a peak and begins at zero.
    looped = loop(clip, 100, 40000, fade=80)
    assert len(looped) == 40000
    assert np.abs(np.diff(looped)).max() < 1.5 * np.abs(np.diff(clip)).max()
    np.testing.assert_array_equal(looped[:7000], clip[100:7100])


def test_a_blend_fades_inside_its_span():
    blended = blend(np.zeros(1000, "f"), np.ones(1000, "f"), 80)
    assert blended[0] < 1e-3 and blended[-1] < 1e-3
    assert (blended[80:-80] == 1).all() and (np.diff(blended[:80]) > 0).all()
