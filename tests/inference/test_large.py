"""What makes a large encoder quick and small changes none of its outputs."""

import copy

import pytest
import torch
from torch.profiler import profile

from earmark.inference.whole import WholeClips
from earmark.models.localizers.bam import Bam, BamConfig
from earmark.models.shared.base import Batch
from earmark.models.shared.recipe import Recipe
from tests import checkpoints
from tests.encoders import save_wav2vec2, save_wavlm, save_whisper
from tests.signals import babble


def scorer_of(model):
    return WholeClips(model, Recipe(**model.paper_recipe))


@pytest.mark.parametrize("save_encoder", [save_wavlm, save_wav2vec2, save_whisper])
@pytest.mark.parametrize("seconds", [0.32, 4, 4.16])
def test_it_hears_what_the_plain_network_hears(tmp_path, monkeypatch, save_encoder, seconds):
    monkeypatch.setattr("earmark.inference.products._WIDE_WEIGHTS", 1)
    plain, clip = checkpoints.damos(encoder={"name": save_encoder(tmp_path)}), babble(seconds)
    found = scorer_of(copy.deepcopy(plain))(clip)
    with torch.no_grad():
        expected = plain(Batch(torch.from_numpy(clip)[None], torch.tensor([len(clip)])))
    for name in ("frame_mos", "embedding"):
        assert found[name] == pytest.approx(expected[name][0].numpy(), abs=1e-5)


@pytest.mark.skipif(not torch.backends.mkl.is_available(), reason="only MKL is bypassed")
def test_no_linear_layer_of_a_wide_model_is_left_to_mkl(tmp_path, monkeypatch):
    model = checkpoints.damos(encoder={"name": save_wavlm(tmp_path)})

    def operators():
        with profile() as recorded:
            scorer_of(model)(babble(1))
        return {event.name for event in recorded.events()}

    assert "aten::addmm" in operators()
    monkeypatch.setattr("earmark.inference.products._WIDE_WEIGHTS", 1)
    assert "aten::addmm" not in operators()


def test_a_large_localizer_hears_8_s_at_a_time_and_its_front_end_1_s(tmp_path, monkeypatch):
    monkeypatch.setattr("earmark.models.shared.streaming._HUGE_MODEL_WEIGHTS", 1)
    model = Bam(BamConfig(encoder={"name": save_wavlm(tmp_path)}, intra_channels=1))
    windows, pieces = [], []
    model.register_forward_pre_hook(lambda _, inputs: windows.append(inputs[0].audio.shape[1]))
    first_layer = model.encoder.network.feature_extractor.conv_layers[0]
    first_layer.register_forward_pre_hook(lambda _, inputs: pieces.append(inputs[0].shape[2]))
    assert len(scorer_of(model)(babble(14.4))["frame_probability"]) == 90
    assert (max(windows), max(pieces)) == (128_000, 16_080)
