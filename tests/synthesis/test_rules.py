from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.core.errors import EarmarkError
from earmark.corpora.grouping import groups
from earmark.synthesis.priors import Priors
from earmark.synthesis.quotas import divide, largest_remainder, slots
from earmark.synthesis.spans import place_spans
from earmark.synthesis.splits import Splitting

DEFAULT = Priors({})
CODES = "clean A1 A2 A3 A4 A5 B1 B2 B3 C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12 E"
TABLE_ONE = [406, 1327, 693, 871, 565, 1411, 584, 281, 1620, 591, 839, 274, 736,
             579, 1096, 288, 278, 312, 256, 284, 293, 1416]  # fmt: skip


def test_15000_utterances_give_table_one():
    made = list(slots(15000, DEFAULT.weights, Splitting().shares, 0.1, seed=3))
    assert Counter(slot.distortion for slot in made) == dict(
        zip(CODES.split(), TABLE_ONE, strict=True)
    )
    assert Counter(slot.split for slot in made) == {"train": 12000, "val": 1500, "test": 1500}
    assert sum(slot.full for slot in made) == round(0.1 * (15000 - 406))
    assert not any(slot.full for slot in made if slot.distortion == "clean")


@given(st.integers(1, 3000), st.lists(st.floats(0.001, 1e6), min_size=1, max_size=25))
def test_quotas_keep_both_sets_of_totals(count, weights):
    classes = largest_remainder(count, dict(zip(map(str, range(25)), weights, strict=False)))
    splits = largest_remainder(count, {"train": 8, "val": 1, "test": 1})
    cells = divide(classes, splits)
    assert (
        np.abs(np.array(list(classes.values())) - count * np.array(weights) / sum(weights)).max()
        < 1
    )
    assert all(sum(cells[code, split] for split in splits) == n for code, n in classes.items())
    assert all(sum(cells[code, split] for code in classes) == n for split, n in splits.items())
    assert all(abs(n - classes[c] * splits[s] / count) <= 1 for (c, s), n in cells.items())


@given(
    st.sets(st.integers(0, 240_000), min_size=2, max_size=12), st.integers(1, 3), st.integers(0, 99)
)
def test_spans_obey_the_papers_rules(edges, count, seed):
    regions = list(pairwise(sorted(edges)))[::2]
    spans = place_spans(regions, count, DEFAULT.rules.spans, np.random.default_rng(seed))
    if spans is not None:
        assert len(spans) == count
        assert all(8000 <= end - start <= 48000 for start, end in spans)
        assert all(later[0] - earlier[1] >= 4800 for earlier, later in pairwise(spans))
        assert all(any(a <= start and end <= b for a, b in regions) for start, end in spans)


@given(st.integers(14, 94), st.sampled_from([-1, 0, 1]), st.integers(0, 99))
def test_three_spans_always_fit_where_there_is_room(frames, extra, seed):
    length = 2560 * frames + extra
    spans = place_spans([(0, length)], 3, DEFAULT.rules.spans, np.random.default_rng(seed))
    assert len(spans) == 3 and spans[0][0] >= 0 and spans[-1][1] <= length


def test_a_speakers_split_does_not_depend_on_the_other_speakers():
    everyone = Splitting().assign(map(str, range(2000)))
    some = Splitting().assign(map(str, range(0, 2000, 7)))
    assert all(everyone[name] == split for name, split in some.items())
    assert Counter(everyone.values())["train"] == pytest.approx(1600, abs=50)
    assert set(Splitting().assign("abc").values()) == {"train", "val", "test"}


def test_group_rules():
    paths = ["wav48/p1/a.wav", "wav48/p2/x/b.wav", "wav48/c.wav", "wav48/19-198-0001.flac"]
    assert groups(paths, "auto") == ["p1", "p2", None, "19"]
    assert groups(paths[:2], r"/p(\d)/") == ["1", "2"]
    with pytest.raises(EarmarkError, match=r"c\.wav"):
        groups(paths, r"/p(\d)/")


def test_sixty_percent_of_pairs_are_the_papers_three_and_noise_goes_last():
    pairs = DEFAULT.chains["E"]
    listed = sum(pairs[pair] for pair in [("A5", "B3"), ("C6", "B3"), ("C2", "B1")])
    assert listed == pytest.approx(0.6 + 0.4 * 3 / 51)
    assert all(first[0] in "AC" and second[0] == "B" for first, second in pairs)
    assert "B3" not in Priors({"classes": {"B3": {"weight": 0}}}).in_use()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"classes": {"B1": {"weight": -1}}}, r"classes\.B1\.weight.*greater than or equal to 0"),
        ({"classes": {code: {"weight": 0} for code in CODES.split()}}, "all weights are zero"),
        ({"classes": {"B4": {"weight": 1}}}, "unknown class 'B4'.*allowed: clean, A1"),
        ({"classes": {"B1": {"snr": [0, 5]}}}, "unknown key 'snr'.*snr_db"),
        ({"classes": {"B1": {"snr_db": [5, 0]}}}, r"B1\.snr_db.*\[low, high\]"),
        ({"classes": {"B1": {"weight": float("nan")}}}, "finite"),
        ({"classes": {"B1": 5}}, r"classes\.B1"),
        ({"classes": {"C2": {"clipped_share": [5, 40]}}}, "between 0 and 0.95"),
        ({"classes": {"A1": {"codecs": {"speex": {}}}}}, "unknown codec 'speex'"),
        ({"classes": {"A1": {"codecs": {"mp3": {"kbps": [9, 12]}}}}}, "mp3 has no rate"),
        ({"classes": {"C6": {"loss_rate": 0.8}}}, "burst_packets of at least 4"),
        ({"classes": {"x": {"weight": 1, "chain": ["B1", "Z"]}}}, "x.chain: unknown class 'Z'"),
        ({"classes": {"x": {"weight": 1, "plugin": "absent.py:X"}}}, "cannot be loaded"),
        ({"classes": {"x": {"weight": 1, "plugin": "pathlib:Path"}}}, "not a subclass"),
        ({"spans": {"seconds": [2, 3]}}, "spans do not fit"),
        ({"only": ["opus_loss"]}, "weight is zero"),
        ({"channel": "g712"}, "unknown codec 'g712'"),
        ({"ful_share": 0.2}, "did you mean 'full_share'"),
    ],
)
def test_priors_that_cannot_be_met_are_refused_with_the_cause(changes, message):
    with pytest.raises(EarmarkError, match=message):
        Priors(changes)
