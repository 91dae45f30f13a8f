from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from earmark.audio.frames import boundary_labels, frame_count, frame_labels


@given(st.integers(1, 40), st.sampled_from([-1, 0, 1]), st.data())
def test_labels_match_a_count_of_samples(frames, extra, data):
    length = 2560 * frames + extra
    edges = sorted(data.draw(st.sets(st.integers(0, length), max_size=6)))
    spans = list(pairwise(edges))[::2]
    inside = np.zeros(length, bool)
    for start, end in spans:
        inside[start:end] = True
    expected = [int(inside[at : at + 2560].sum() > 1280) for at in range(0, length, 2560)]
    assert frame_labels(spans, length).tolist() == expected
    assert frame_count(length) == frames + (extra > 0)


def test_exactly_half_a_frame_is_clean():
    assert frame_labels([(1280, 2560 + 1281)], 5120).tolist() == [0, 1]


def test_boundaries_lie_on_the_distorted_side_and_not_at_the_ends():
    labels = np.array([1, 1, 0, 0, 1, 1, 1, 0, 1, 0, 1, 1], np.int8)
    assert boundary_labels(labels).tolist() == [0, 1, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0]
