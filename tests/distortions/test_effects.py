"""Each class is held to its name by measuring what it does."""

import numpy as np
import pytest
from scipy import signal

from earmark.audio.frames import runs
from earmark.distortions import amplitude, bandwidth, codecs, noise, packets, prosody, spectral
from earmark.distortions.base import Library, Scene
from earmark.distortions.reverb import Reverb
from earmark.distortions.transcoding import FORMATS, transcode
from earmark.distortions.vocoder import VocoderMismatch
from earmark.synthesis.priors import Priors
from tests.signals import babble, level_db, tone, vowel, white, write

INNER = slice(4000, -4000)


def apply(effect, audio, span=None, **scene):
    span = span or slice(3200, len(audio) - 3200)
    result = effect.apply(audio, Scene(span, 0.05, np.random.default_rng(0), **scene))
    assert result.shape == audio.shape
    return result


def band_db(audio, low, high):
    hz, power = signal.welch(audio[INNER], 16000, "blackmanharris", 2048)
    return 10 * np.log10(power[(hz >= low) & (hz <= high)].sum())


def lag(dry, wet):
    return signal.correlate(wet, dry).argmax() - len(dry) + 1


def peak_hz(audio):
    hz, power = signal.periodogram(audio[INNER], 16000, "hann", 2**18)
    return hz[power.argmax()]


def pitch_hz(audio):
    correlation = signal.correlate(audio[INNER], audio[INNER])[len(audio[INNER]) - 1 :]
    return 16000 / (80 + correlation[80:200].argmax())


def snr_db(dry, wet):
    return level_db(dry[INNER]) - level_db((wet - dry)[INNER])


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("rate", [0, -1])
def test_a_codec_changes_speech_and_adds_no_delay(name, rate):
    speech = babble(2)
    coded = apply(codecs.Codec(codec=name, kbps=FORMATS[name].kbps[rate]), speech)
    # Low-rate Opus filters the speech, which can move the peak by a sample.
    assert abs(lag(speech, coded)) <= (1 if name == "opus" else 0)
    assert 0 < snr_db(speech, coded) < 80
    assert level_db(coded[-1500:]) == pytest.approx(level_db(speech[-1500:]), abs=5)


@pytest.mark.parametrize(
    ("name", "low", "high"), [("opus", 6, 24), ("mp3", 8, 32), ("aac", 12, 32), ("g726", 16, 40)]
)
def test_a_lower_bit_rate_is_further_from_the_original(name, low, high):
    speech = signal.resample_poly(signal.resample_poly(babble(3), 3, 8), 8, 3).astype("f")
    worse, better = (snr_db(speech, transcode(speech, name, kbps)) for kbps in (low, high))
    assert worse < better - 2


def test_g711_has_the_38_db_of_its_standard():
    assert snr_db(tone(997), transcode(tone(997), "g711", 64)) == pytest.approx(38, abs=1.5)


def test_a_tandem_is_worse_than_each_of_its_stages_and_still_aligned():
    speech, stages = babble(3), [codecs.Codec(codec=c, kbps=16) for c in ("aac", "g726", "mp3")]
    tandem = apply(codecs.Tandem(stages=stages), speech)
    assert lag(speech, tandem) == 0
    assert snr_db(speech, tandem) < min(snr_db(speech, apply(stage, speech)) for stage in stages)


def test_resampling_removes_what_is_too_high_or_folds_it_down():
    audio = tone(1000) + tone(5000)
    filtered, folded = (
        apply(bandwidth.Resampling(rate_hz=8000, anti_alias=flag), audio) for flag in (True, False)
    )
    reference = band_db(audio, 900, 1100)
    assert band_db(filtered, 2900, 8000) < reference - 80
    assert band_db(folded, 2900, 3100) == pytest.approx(reference, abs=0.5)
    assert snr_db(tone(1000), filtered) > 60


def test_a_measured_room_is_aligned_on_its_direct_path_not_its_loudest(tmp_path):
    response = np.zeros(8000)
    response[[4160, 4960]] = 0.4, 0.5
    two_microphones = np.stack([response, np.roll(response, 5)], 1)
    write(tmp_path / "room.wav", two_microphones, subtype="FLOAT")
    dry = white()
    wet = apply(Reverb(room_file="room.wav"), dry, room_folder=tmp_path)
    np.testing.assert_allclose(wet[800:], 0.4 * dry[800:] + 0.5 * dry[:-800], atol=1e-6)


@pytest.mark.parametrize("rt60", [0.3, 1.5])
def test_a_simulated_room_decays_at_its_rt60(rt60):
    from pyroomacoustics.experimental import measure_rt60

    impulse = signal.unit_impulse(32000).astype("f")
    response = apply(Reverb(rt60_seconds=rt60, direct_to_reverberant_db=-6), impulse)
    assert measure_rt60(response[1:], 16000, decay_db=30) == pytest.approx(rt60, rel=0.05)
    assert 10 * np.log10(response[0] ** 2 / np.sum(response[1:] ** 2)) == pytest.approx(
        -6, abs=0.01
    )


@pytest.mark.parametrize(("kind", "octave_step_db"), [(noise.WhiteNoise, 3), (noise.PinkNoise, 0)])
def test_generated_noise_has_its_snr_and_its_colour(kind, octave_step_db):
    speech = babble(8)
    added = apply(kind(snr_db=13), speech) - speech
    assert 20 * np.log10(0.05) - level_db(added[3200:-3200]) == pytest.approx(13, abs=0.01)
    octaves = [band_db(added, low, 2 * low) for low in (250, 500, 1000, 2000, 3999)]
    assert np.diff(octaves) == pytest.approx(octave_step_db, abs=0.6)


def test_real_noise_is_the_recording_at_its_snr_without_its_silences(tmp_path):
    write(tmp_path / "n.wav", np.r_[tone(3000, 0.5), tone(3000, 4, 0.001), tone(3000, 0.5)])
    effect = noise.RealNoise(
        snr_db=-4, noise_file="n.wav", file_start=0, loop_start=77, below_peak_db=35
    )
    added = apply(effect, np.zeros(48000, "f"), noise_folder=tmp_path)
    assert 20 * np.log10(0.05) - level_db(added[3200:-3200]) == pytest.approx(-4, abs=0.01)
    assert peak_hz(added) == pytest.approx(3000, abs=3)
    assert np.ptp([level_db(part) for part in np.split(added, 30)]) < 3


def test_mnru_noise_is_q_below_the_speech_and_follows_it():
    speech = np.r_[tone(300), tone(300, amplitude=0.001)]
    added = apply(amplitude.Mnru(q_db=17), speech) - speech
    for half in (slice(32000), slice(32000, None)):
        assert level_db(speech[half]) - level_db(added[half]) == pytest.approx(17, abs=0.2)


@pytest.mark.parametrize("share", [0.05, 0.4])
def test_clipping_flattens_its_share_of_the_span(share):
    clipped = np.abs(apply(amplitude.Clipping(clipped_share=share), babble())[3200:-3200])
    assert np.mean(clipped == clipped.max()) == pytest.approx(share, abs=0.001)


def test_gain():
    assert level_db(apply(amplitude.Gain(gain_db=-17), white())) == pytest.approx(
        level_db(white()) - 17
    )


@pytest.mark.parametrize(
    ("effect", "kept", "stopped"),
    [
        (bandwidth.Filtering(low_hz=None, high_hz=1000, order=8), [(100, 700)], [(2000, 8000)]),
        (bandwidth.Filtering(low_hz=1000, high_hz=None, order=8), [(1500, 8000)], [(30, 500)]),
        (
            bandwidth.Filtering(low_hz=500, high_hz=3000, order=8),
            [(50, 350), (4500, 8000)],
            [(1000, 1500)],
        ),
        (
            bandwidth.BandLimit(low_hz=300, high_hz=3400, order=10),
            [(450, 2600)],
            [(30, 150), (6000, 8000)],
        ),
    ],
)
def test_a_filter_keeps_its_pass_band_and_stops_its_stop_band(effect, kept, stopped):
    dry = white(4)
    wet = apply(effect, dry)
    assert lag(dry, wet) == 0
    assert all(abs(band_db(wet, *band) - band_db(dry, *band)) < 0.2 for band in kept)
    assert all(band_db(wet, *band) < band_db(dry, *band) - 45 for band in stopped)


@pytest.mark.parametrize(("rate", "burst", "fill"), [(0.1, 1.5, "zeros"), (0.4, 4, "repeat")])
def test_packets_are_lost_at_their_rate_in_bursts_of_their_length(rate, burst, fill):
    dry = white(400)
    effect = packets.PacketLoss(loss_rate=rate, burst_packets=burst, packet_ms=20, fill=fill)
    wet = apply(effect, dry).reshape(-1, 320)
    lost = (wet != dry.reshape(-1, 320)).any(axis=1)
    assert lost.mean() == pytest.approx(rate, rel=0.07)
    assert np.mean([end - start for start, end in runs(lost)]) == pytest.approx(burst, rel=0.07)
    assert (wet[lost] == (0 if fill == "zeros" else wet[np.flatnonzero(lost) - 1])).all()


def test_opus_conceals_a_lost_packet_by_carrying_on_the_voice():
    speech = vowel(2, pitch=125)
    whole, lossy = (transcode(speech, "opus", 24, lost) for lost in ((), {50}))
    gap = slice(50 * 320, 51 * 320 - 104)
    np.testing.assert_allclose(lossy[: gap.start - 300], whole[: gap.start - 300], atol=1e-5)
    assert level_db((lossy - whole)[gap]) > level_db(whole[gap]) - 30
    assert level_db(lossy[gap]) > level_db(whole[gap]) - 8
    assert np.corrcoef(lossy[gap], whole[gap])[0, 1] > 0.6


def test_more_opus_loss_is_more_damage():
    speech = babble(6)
    light, heavy = (
        apply(packets.OpusLoss(loss_rate=rate, burst_packets=2, kbps=24), speech)
        for rate in (0.03, 0.4)
    )
    assert snr_db(speech, heavy) < snr_db(speech, light) - 2
    assert abs(lag(speech, light)) <= 1


@pytest.mark.parametrize("strength", [0.5, 0.75, 1])
def test_random_phase_leaves_the_coherent_part_that_theory_gives(strength):
    dry = white(6)
    wet = apply(spectral.PhaseRandomization(strength=strength), dry)
    assert dry @ wet / (dry @ dry) == pytest.approx(np.sinc(strength), abs=0.01)


@pytest.mark.parametrize("rate", [0.6, 1.5])
def test_a_stretch_moves_events_from_the_spans_start_and_keeps_the_pitch(rate):
    audio = np.r_[tone(400, 1.2), tone(1200, 2.8)]  # The change comes 1 s into the span.
    wet = apply(prosody.TimeStretch(rate=rate), audio)
    _, times, power = signal.spectrogram(wet, 16000, nperseg=160, noverlap=80)
    assert times[np.argmax(power[12] > power[4] + 1e-6)] == pytest.approx(0.2 + 1 / rate, abs=0.04)
    assert peak_hz(wet[:16000]) == pytest.approx(400, rel=0.01)


@pytest.mark.parametrize("semitones", [-6, 2, 5])
def test_a_pitch_shift_has_its_ratio_and_keeps_the_timing(semitones):
    wet = apply(prosody.PitchShift(semitones=semitones), np.r_[tone(440, 1.5), np.zeros(8000, "f")])
    assert peak_hz(wet) == pytest.approx(440 * 2 ** (semitones / 12), rel=0.005)
    assert np.flatnonzero(np.abs(wet) > 0.04)[-1] == pytest.approx(24000, abs=480)


def harmonic_contrast_db(audio, harmonics):
    peaks = [band_db(audio, 200 * n - 20, 200 * n + 20) for n in harmonics]
    valleys = [band_db(audio, 200 * n + 80, 200 * n + 120) for n in harmonics]
    return np.mean(peaks) - np.mean(valleys)


def test_smoothing_fills_the_gaps_between_harmonics_and_around_a_burst():
    dry = vowel(pitch=200)
    across = apply(spectral.SpectralSmoothing(width_ms=0, width_hz=400), dry)
    assert harmonic_contrast_db(across, range(2, 10)) < harmonic_contrast_db(dry, range(2, 10)) - 12
    burst = white(2, level=1e-4)
    burst[16000:] *= 1000
    along = apply(spectral.SpectralSmoothing(width_ms=120, width_hz=0), burst)
    assert level_db(along[15200:15600]) > level_db(burst[15200:15600]) + 30
    assert level_db(along[:14000]) < level_db(burst[:14000]) + 1


def test_mel_reconstruction_keeps_the_bands_but_not_the_waveform_or_high_harmonics():
    dry = vowel(pitch=200)
    wet = apply(spectral.MelReconstruction(bands=40, iterations=16), dry)
    for low in (100, 1100, 2100, 4100):
        assert band_db(wet, low, low + 1000) == pytest.approx(
            band_db(dry, low, low + 1000), abs=3.5
        )
    assert abs(np.corrcoef(dry, wet)[0, 1]) < 0.3
    assert harmonic_contrast_db(wet, range(20, 30)) < harmonic_contrast_db(dry, range(20, 30)) - 10


@pytest.mark.parametrize(("pitch_ratio", "formant_ratio"), [(1, 1), (1.15, 0.85), (0.85, 1.2)])
def test_the_vocoder_scales_pitch_and_formants_apart(pitch_ratio, formant_ratio):
    effect = VocoderMismatch(
        order=14, pitch_ratio=pitch_ratio, formant_ratio=formant_ratio, voicing_threshold=0.4
    )
    wet = apply(effect, vowel(pitch=125, formants=[2000]))
    assert pitch_hz(wet) == pytest.approx(125 * pitch_ratio, rel=0.02)
    assert peak_hz(wet) == pytest.approx(2000 * formant_ratio, abs=90)


def test_draws_follow_weights_and_stay_in_their_ranges():
    changes = {"A1": {"codecs": {"opus": {"weight": 6}, "gsm": {"weight": 0}}}}
    singles, rng = Priors({"classes": changes}).singles, np.random.default_rng(0)

    def draws(code):
        single = singles[code]
        return [single.entry.effect.draw(single.prior, rng, Library()) for _ in range(1000)]

    drawn = draws("A1")
    assert np.mean([codec.codec == "opus" for codec in drawn]) == pytest.approx(6 / 11, abs=0.05)
    assert {codec.kbps for codec in drawn if codec.codec == "mp3"} == {16, 24, 32}
    assert "gsm" not in {stage.codec for tandem in draws("A2") for stage in tandem.stages}
    gains = np.array([gain.gain_db for gain in draws("C3")])
    assert (((gains >= -25) & (gains <= -10)) | ((gains >= 8) & (gains <= 15))).all()
    assert np.mean(gains > 0) == pytest.approx(0.5, abs=0.05)
