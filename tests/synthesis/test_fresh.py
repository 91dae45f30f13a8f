"""New draws: their labels are true, and every class of the release profile can be drawn."""

from pathlib import Path

import numpy as np
import pytest

from earmark.core.schema import merge, parse, read_yaml
from earmark.synthesis.fresh.damaging import class_of
from earmark.synthesis.fresh.rules import Drawing
from earmark.training.diagnoses import labelled
from tests.fresh import drawer_for
from tests.signals import level_db

PROFILE = read_yaml(Path(__file__).parents[2] / "pipeline/profiles/release.yaml")
RELEASE = PROFILE["diagnosers"]["earmark"]["drawing"]
PLAIN = {"speechless_share": 0, "calls": {"share": 0}}


@pytest.fixture(scope="module")
def drawer(source_folders):
    return lambda *changes, split="train": drawer_for(
        source_folders, parse(Drawing, merge(*changes)), split
    )


def test_each_class_of_the_release_profile_is_drawn_and_heard(drawer):
    codes = [code for code in drawer(RELEASE, {}).priors.weights if code != "clean"]
    assert len({class_of(code) for code in codes}) == 24
    for code in codes:
        draw = drawer(RELEASE, PLAIN | {"priors": {"only": [code], "full_share": 0}})
        clips = (draw(16, np.random.default_rng(seed)) for seed in range(8))
        drawn = next(clip for clip in clips if clip.spans)
        assert {name for _, name in drawn.spans} == {class_of(code)}
        assert drawn.audio.shape == (16 * 2560,) and abs(drawn.audio).max() <= 1


@pytest.mark.parametrize("seed", range(6))
def test_the_audio_differs_from_the_undamaged_draw_exactly_where_the_labels_say(drawer, seed):
    def draw(code):
        priors = {"only": [code], "full_share": 0, "classes": {"B1": {"snr_db": 12}}}
        return drawer(PLAIN, {"speech_dbfs": -40, "priors": priors})(
            48, np.random.default_rng(seed)
        )

    clean, noisy = draw("clean"), draw("B1")
    changed = (clean.audio != noisy.audio).reshape(48, -1).mean(axis=1)
    frames = labelled(noisy, ["A1", "B1"]).frames
    clear = abs(changed - 0.5) > 0.05
    assert frames["labels"].any()
    np.testing.assert_array_equal(frames["labels"][clear], (changed > 0.5)[clear])
    np.testing.assert_array_equal(frames["classes"], np.where(frames["labels"], 1, -1))
    closeness = frames["proxies"][:, 0]
    assert closeness[changed == 0].min() > 4.8 > closeness[changed > 0.9].max()


def test_a_healthy_narrow_call_is_damage_only_by_the_papers_recipe(drawer):
    calls = {"share": 1, "lines": [{"codec": "g711", "kbps": 64}]}
    drawn = drawer(PLAIN, {"calls": calls, "priors": {"only": ["clean"]}})(
        16, np.random.default_rng(0)
    )
    frames = labelled(drawn, ["A1"]).frames
    assert frames["labels"].all() and not frames["call_labels"].any()
    spectrum = abs(np.fft.rfft(drawn.audio * np.hanning(len(drawn.audio))))
    assert level_db(spectrum[len(spectrum) * 6 // 10 :]) < level_db(spectrum) - 45


def test_splits_share_no_speaker_talker_noise_or_room(drawer):
    train, val = (drawer({}, {}, split=split) for split in ("train", "val"))
    for part in ("noises", "rooms", "talkers"):
        assert getattr(val.library, part)
        assert not set(getattr(train.library, part)) & set(getattr(val.library, part))
    assert not set(train.speech.pool.speech) & set(val.speech.pool.speech)
