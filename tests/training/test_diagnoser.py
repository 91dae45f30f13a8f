"""The diagnoser's training: its supply of clips, its optimizer and its teachers."""

import itertools

import numpy as np
import pytest
import torch
from scipy.signal import fftconvolve

from earmark.models.localizers.diagnoser import Diagnoser, DiagnoserConfig, Front
from earmark.models.shared.recipe import Recipe
from earmark.synthesis import storage
from earmark.synthesis.fresh.damaging import class_titles
from earmark.training import teachers
from earmark.training.diagnosing import DiagnoserRun, Supply
from earmark.training.loop import Trainer
from earmark.training.tasks import Task
from tests.fresh import drawer_for
from tests.signals import babble, white

SETTINGS = DiagnoserRun(
    **dict.fromkeys(("speech", "voices", "noise", "rooms", "set"), "any"),
    start_from="none",
    drawing={"priors": {"only": ["A1", "B1"]}, "calls": {"share": 0}},
    lessons=[{"count": 1, "val_count": 1}],
)
SCORES = {"distill_mos": 4, "ovrl": 3, "sig": 3, "bak": 4, "p808": 3}


@pytest.fixture(scope="module")
def supply(source_folders):
    taught = [{"flac": storage.encode(babble(2.56)), "change_db": np.zeros(16), **SCORES}]
    return Supply(SETTINGS, drawer_for(source_folders, SETTINGS.drawing_for("any")), taught, 16)


def test_each_epoch_has_new_clips_and_the_same_ones_every_time(supply):
    first, again, second = ([c.audio.tobytes() for c in supply(epoch, 12)] for epoch in (1, 1, 2))
    assert first == again
    assert len({*first, *second}) == 24


def test_a_resumed_run_ends_with_the_same_weights(supply, tmp_path):
    changes = {"epochs": 2, "epoch_updates": 2, "batch_size": 3}
    recipe = Recipe(**Diagnoser.paper_recipe | changes)
    recipe = recipe.model_copy(update={"crop": recipe.crop.model_copy(update={"seconds": 2.56})})

    merits = itertools.count()  # So that the last epoch is kept.

    def fit(name, fresh):
        torch.manual_seed(0)
        classes = class_titles(supply.drawer.priors)
        model = Diagnoser(DiagnoserConfig(width=32, layers=1, memory=8, classes=classes))
        task = Task(1, None, lambda *_: {"f1": next(merits)}, {}, fresh=fresh)
        return Trainer(model, recipe, task, 0).fit(tmp_path / name).model.state_dict()

    def stopping(epoch, count):
        if epoch == 2:
            raise KeyboardInterrupt
        return supply(epoch, count)

    with pytest.raises(KeyboardInterrupt):
        fit("stopped", stopping)
    torch.testing.assert_close(fit("stopped", supply), fit("whole", supply), rtol=0, atol=0)


def test_distill_mos_without_its_padding_gives_the_published_models_score(monkeypatch):
    pytest.importorskip("distillmos")
    monkeypatch.setattr("earmark.models.shared.hardware.has_bfloat16", lambda device: False)
    clip = babble(2.56) + white(2.56, level=0.003)
    with torch.inference_mode():
        expected = float(teachers._distill_mos()(torch.from_numpy(clip)[None]))
    assert teachers.distill_mos(clip) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("delay", [480, 2000, 6400])
def test_the_echo_cue_is_the_echos_gain_and_a_room_leaves_none(delay):
    """The power cepstrum of 1 + g z^-d is g at d, times the overlap of a window with itself."""
    dry, front = white(5.12), Front(8, echo_cue=True)
    echoed = dry.copy()
    echoed[delay:] += 0.5 * dry[:-delay]
    response = white(0.3)[::-1] * np.logspace(0, -3, 4800)
    room = dry + fftconvolve(dry, 0.5 * response / np.linalg.norm(response))[: len(dry)]
    clips = torch.from_numpy(np.stack([dry, echoed, room]).astype(np.float32))
    none, echo, reverberant = ((front.echo_peaks(clips)[:, 8, -1] - 2.5).exp() - 0.01).tolist()
    window = np.sin(np.linspace(0, np.pi, 16384))
    overlap = window[delay:] @ window[:-delay] / (window @ window)
    assert echo == pytest.approx(0.5 * overlap, rel=0.25)
    assert max(none, reverberant) < echo / 3
