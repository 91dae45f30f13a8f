import numpy as np
import pytest

from earmark.audio.loading import load_audio
from earmark.corpora.libriaugmented import AugmentedSettings, regenerate
from earmark.corpora.readers import folder
from tests.signals import RATE, level_db, white, write

SETTINGS = AugmentedSettings(speech="", noise="", count=16)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """White noise stands for the speech, since a change to any band or moment of it shows."""
    top = tmp_path_factory.mktemp("augmented")
    write(top / "speech/a.wav", white(4))
    # Most 10 s stretches of this noise are silent.
    write(top / "noise/a.wav", np.concatenate([white(6, seed=1), np.zeros(16 * RATE)]))
    return [
        folder.read(
            folder.Settings(reader="", path=str(top / name), licence="x", restricted=closed)
        )
        for name, closed in (("speech", False), ("noise", True))
    ]


@pytest.fixture(scope="module")
def made(sources, tmp_path_factory):
    return regenerate(SETTINGS, *sources, tmp_path_factory.mktemp("made"))


def test_each_class_does_what_its_name_says(sources, made):
    clips = dict(zip(made.clips["degradation"], map(load_audio, made.paths()), strict=True))
    clean = np.tile(load_audio(sources[0].paths()[0]), 3)[: 10 * RATE]
    assert len(clips) == 16 and {len(clip) for clip in clips.values()} == {10 * RATE}
    assert np.array_equal(clips.pop("identity"), clean)
    for label, clip in clips.items():
        assert level_db(clip - clean) > level_db(clean) - 25, label
        power = abs(np.fft.rfft(clip)) ** 2
        if "low_pass" in label:
            # Above 2 kHz lie 75% of white noise, and 4% after the mildest filter of the recipe.
            assert power[20_000:].sum() < 0.05 * power.sum(), label
        if "mask" in label:
            assert 0.19 < np.mean(clip == 0) < (0.51 if label == "mask" else 1), label
    assert -10.1 < level_db(clean) - level_db(clips["noise"] - clean) < 15.1
    at_limits = np.isin(clips["clipping"], [clips["clipping"].min(), clips["clipping"].max()])
    assert 0.09 < at_limits.mean() < 0.41


def test_it_says_what_it_is_inherits_restrictions_and_repeats_exactly(sources, made, tmp_path):
    assert made.info.title == "LibriAugmented16 (regenerated from speech)" and made.info.restricted
    assert set(made.clips["split"]) == {"test"} and "mos" not in made.clips
    assert regenerate(SETTINGS, *sources, tmp_path).clips.equals(made.clips)
