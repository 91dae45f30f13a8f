import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.models.shared.base import Model
from earmark.models.shared.recipe import Window


class Echo(Model):
    """Reports what it was given."""

    def forward(self, batch):
        self.heard = batch.audio[0].numpy()
        frames = functional.pad(batch.audio, (0, -batch.audio.shape[1] % 2560))
        return {"mean": batch.audio.mean(1), "frame_first": frames[:, ::2560]}


def heard(duration, **window):
    model = Echo()
    Engine(model).predict(Clip(np.arange(1, 1 + 16000 * duration, dtype="f")), Window(**window))
    return model.heard


def test_the_papers_windows():
    assert heard(12, seconds=8, anchor="centre", pad="zeros")[[0, -1]].tolist() == [32001, 160000]
    assert heard(3, seconds=8, anchor="centre", pad="zeros")[47999:48001].tolist() == [48000, 0]
    assert heard(12, seconds=10, anchor="start", pad="repeat")[[0, -1]].tolist() == [1, 160000]
    assert heard(3, seconds=10, anchor="start", pad="repeat")[[48000, -1]].tolist() == [1, 16000]


@given(st.integers(1, 400), st.sampled_from([-1, 0, 1]), st.booleans())
def test_covering_windows_hear_each_sample_and_frame_once(frames, extra, localizes):
    audio, model = np.arange(2560 * frames + extra, dtype="f"), Echo()
    model.localizes = localizes
    prediction = Engine(model).predict(Clip(audio), Window(seconds=8, anchor="all", pad="zeros"))
    assert prediction["frame_first"].tolist() == audio[::2560].tolist()
    assert len(model.heard) <= 128_000
    assert localizes or prediction["mean"] == pytest.approx(audio.mean(), rel=1e-4)
