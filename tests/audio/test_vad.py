import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from earmark.audio.vad import Vad
from tests.signals import tone


@given(
    st.lists(st.tuples(st.sampled_from([0.1, 0.25, 0.4, 1.3]), st.floats(0.05, 0.5)), min_size=1),
    st.sampled_from([-1, 0, 1]),
    st.floats(1e-3, 1),
)
def test_regions_are_the_long_bursts_less_20_ms_at_each_end(pattern, extra, amplitude):
    parts, expected = [np.zeros(1000, "f")], []
    for burst, pause in pattern[:6]:
        start = sum(map(len, parts))
        parts += [tone(1000, burst, amplitude), np.zeros(int(pause * 16000), "f")]
        if burst > 0.3:
            expected.append((start + 320, start + len(parts[-2]) - 320))
    audio = np.concatenate(parts)
    audio = np.pad(audio, (0, -len(audio) % 2560 + 2560 + extra))
    found = Vad().regions(audio)
    assert len(found) == len(expected)
    assert np.allclose(found, expected, atol=256, rtol=0)  # One frame.


def test_the_threshold_is_40_db_below_the_peak():
    def with_second_burst(db):
        return np.concatenate([tone(500, 1, 1), np.zeros(8000, "f"), tone(500, 1, 10 ** (db / 20))])

    assert len(Vad().regions(with_second_burst(-39))) == 2
    assert len(Vad().regions(with_second_burst(-41))) == 1


def test_silence_and_a_few_samples_have_no_speech():
    assert Vad().regions(np.zeros(16000, "f")) == Vad().regions(np.ones(10, "f")) == []
