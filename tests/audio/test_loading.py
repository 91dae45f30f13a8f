import av
import numpy as np
import pytest

from earmark.audio.loading import AudioError, find_audio, load_audio, load_excerpt
from tests.signals import level_db, tone, white, write


def sine(rate, seconds=2):
    return 0.3 * np.sin(2 * np.pi * 440 * np.arange(rate * seconds) / rate)


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.wav", 8000, "ULAW"),
        ("a.WAV", 44100, "PCM_24"),
        ("a.wav", 192000, "DOUBLE"),
        ("a.wav", 16000, "PCM_U8"),
        ("a.wav", 8000, "GSM610"),
        ("声 a.flac", 22050, "PCM_16"),
        ("a.ogg", 32000, "VORBIS"),
        ("a.mp3", 44100, "MPEG_LAYER_III"),
    ],
)
def test_every_format_gives_the_same_tone_at_16_khz(tmp_path, name, rate, subtype):
    path = write(tmp_path / name, sine(rate), rate, subtype=subtype)
    loaded = load_audio(path)
    assert loaded.dtype == np.float32 and abs(len(loaded) - 32000) <= 640
    assert level_db(loaded[2000:30000] - sine(16000)[2000:30000]) < level_db(sine(16000)) - 20
    assert level_db(load_excerpt(path, 8000, 9000)[500:-500] - loaded[8500:16500]) < -35


def test_m4a(tmp_path):
    with av.open(tmp_path / "a.m4a", "w") as file:
        track = file.add_stream("aac", 48000, layout="stereo")
        frame = av.AudioFrame.from_ndarray(
            np.tile(sine(48000), (2, 1)).astype("f"), "fltp", "stereo"
        )
        frame.sample_rate, frame.pts = 48000, 0
        file.mux(track.encode(frame) + track.encode(None))
    assert level_db(load_audio(tmp_path / "a.m4a")[2000:30000] - sine(16000)[2000:30000]) < -35


def test_a_track_in_an_unknown_codec_gives_that_reason(tmp_path):
    path = tmp_path / "a.m4a"
    with av.open(path, "w", "matroska") as file:
        frame = av.AudioFrame.from_ndarray(sine(16000)[None].astype("f"), "flt", "mono")
        frame.sample_rate, frame.pts = 16000, 0
        track = file.add_stream("flac", 16000, layout="mono")
        file.mux(track.encode(frame) + track.encode(None))
    assert len(load_audio(path)) == 32000
    path.write_bytes(path.read_bytes().replace(b"A_FLAC", b"A_NONE"))
    with pytest.raises(AudioError, match="codec is unknown"):
        load_audio(path)


def test_channels_are_averaged_unless_they_cancel_or_one_is_chosen(tmp_path):
    left, right = white(1, 1), white(1, 2)
    both = write(tmp_path / "both.wav", np.c_[left, right], subtype="FLOAT")
    np.testing.assert_allclose(load_audio(both), (left + right) / 2, atol=1e-7)
    np.testing.assert_array_equal(load_audio(both, channel=1), right)
    opposed = write(tmp_path / "opposed.wav", np.c_[0.9 * left, -left], subtype="FLOAT")
    np.testing.assert_array_equal(load_audio(opposed), -left)
    with pytest.raises(AudioError, match="no channel 2"):
        load_audio(both, channel=2)


def test_bad_files_give_their_reason(tmp_path):
    (tmp_path / "none.wav").touch()
    write(tmp_path / "header.wav", np.zeros(0))
    write(tmp_path / "nan.wav", np.r_[tone(100), np.nan], subtype="FLOAT")
    write(tmp_path / "long.wav", np.zeros(20000), rate=1)
    for name in ("text.wav", "text.m4a", "text.mp3"):
        (tmp_path / name).write_text("<html>" * 100)
    reasons = {
        "none": "empty",
        "header": "empty",
        "nan": "NaN",
        "long": "limit",
        "text": "unreadable",
    }
    for path in tmp_path.iterdir():
        with pytest.raises(AudioError, match=reasons[path.stem]):
            load_audio(path)


def test_finding_skips_hidden_files_and_survives_a_loop_of_links(tmp_path):
    for name in ("b/x.FLAC", "a.wav", "._a.wav", ".git/c.wav", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b" / "up").symlink_to(tmp_path)
    assert find_audio(tmp_path) == [tmp_path / "a.wav", tmp_path / "b/x.FLAC"]
