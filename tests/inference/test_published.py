import json

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from earmark.core.errors import EarmarkError
from earmark.inference.published import load_checkpoint
from earmark.inference.whole import WholeClips
from earmark.models.shared.base import Batch
from earmark.models.shared.recipe import Recipe
from tests import checkpoints
from tests.encoders import save_wavlm, save_whisper
from tests.signals import babble, reference_signal


def whole(path):
    checkpoint = load_checkpoint(path)
    return WholeClips(checkpoint.model, checkpoint.recipe)


def direct(model, audio):
    return model(Batch(torch.from_numpy(audio)[None], torch.tensor([len(audio)])))["mos"].item()


def test_published_weights_give_the_published_output(real_data):
    found = whole(real_data / "dnsmos-pro" / "BVCC.safetensors")(reference_signal())
    assert (found["mos"], found["mos_std"] ** 2) == pytest.approx((2.2420, 0.3724), abs=2e-4)


def test_a_short_clip_is_repeated_and_a_long_one_averaged_over_equal_pieces(tmp_path):
    model, clip = checkpoints.dnsmos_pro(), babble(12.8)
    clip[102_400:] *= 0.01
    scorer = whole(checkpoints.save(model, tmp_path / "m.safetensors"))
    first, second = (direct(model, np.resize(half, 160_000)) for half in np.split(clip, 2))
    assert abs(first - second) > 1e-4
    assert scorer(clip[:102_400])["mos"] == pytest.approx(first, abs=1e-6)
    assert scorer(clip)["mos"] == pytest.approx((first + second) / 2, abs=1e-6)


def test_a_model_with_a_long_window_hears_longer_clips_in_short_pieces():
    model, lengths = checkpoints.damos(), []
    model.register_forward_pre_hook(lambda _, inputs: lengths.append(inputs[0].audio.shape[1]))
    window = {"seconds": 12, "anchor": "centre", "pad": "zeros"}
    scorer = WholeClips(model, Recipe(**model.paper_recipe | {"window": window}))
    scorer(babble(12)), scorer(babble(24))
    assert lengths == [192_000, 128_000, 128_000, 128_000]


@pytest.mark.parametrize("save_encoder", [save_wavlm, save_whisper])
def test_skipping_the_initial_weights_changes_nothing(tmp_path, save_encoder):
    model = checkpoints.damos(encoder={"name": save_encoder(tmp_path / "encoder")})
    loaded = load_checkpoint(checkpoints.save(model, tmp_path / "m.safetensors")).model
    assert direct(loaded, babble(1)) == direct(model, babble(1))


@pytest.mark.parametrize("save_encoder", [save_wavlm, save_whisper])
def test_a_streamed_model_holds_no_big_layer_and_scores_the_same(
    tmp_path, save_encoder, monkeypatch
):
    monkeypatch.setattr("earmark.inference.published._LARGE_BYTES", 0)
    monkeypatch.setattr("earmark.models.shared.streaming._BIG_LAYER_WEIGHTS", 1000)
    model = checkpoints.damos(encoder={"name": save_encoder(tmp_path / "encoder")})
    path = checkpoints.save(model, tmp_path / "m.safetensors")
    streamed = load_checkpoint(path, in_little_memory=True)
    scorer = WholeClips(streamed.model, streamed.recipe)
    assert scorer(babble(17))["mos"] == pytest.approx(whole(path)(babble(17))["mos"], abs=1e-6)
    attention = [value for name, value in streamed.model.named_parameters() if "q_proj" in name]
    assert {weight.untyped_storage().nbytes() for weight in attention} == {4}
    checkpoints.save(model, path)
    with pytest.raises(EarmarkError, match="changed while it was in use"):
        scorer(babble(1))


@pytest.mark.parametrize(
    ("pretrained", "reason"),
    [
        (None, "does not hold its encoder"),
        ({"architecture": {"model_type": "timm_wrapper"}}, "does not hold its encoder"),
        ({"architecture": {"model_type": "wavlm", "auto_map": {"AutoModel": "a.B"}}}, "names code"),
        ({"architecture": {"model_type": "wavlm", "attn_implementation": "a/b"}}, "names code"),
    ],
)
def test_a_checkpoint_that_points_outside_itself_is_refused(tmp_path, pretrained, reason):
    path = checkpoints.save(checkpoints.damos(), tmp_path / "m.safetensors")
    with safe_open(path, "pt") as file:
        header = json.loads(file.metadata()["earmark"])
    localizer = header["model"]["config"]["localizer"]
    localizer["config"]["encoder"] = {"name": str(tmp_path), "pretrained": pretrained}
    save_file(load_file(path), tmp_path / "edited.safetensors", {"earmark": json.dumps(header)})
    with pytest.raises(EarmarkError, match=reason):
        load_checkpoint(tmp_path / "edited.safetensors")


def test_other_files_are_refused(tmp_path):
    weights = {"weight": torch.zeros(1)}
    torch.save(weights, tmp_path / "pickle.pt")
    save_file(weights, tmp_path / "other.safetensors")
    save_file({"_encoder.encoder.0.0.bias": torch.zeros(32)}, tmp_path / "part.safetensors")
    save_file(weights, tmp_path / "header.safetensors", {"earmark": "[]"})
    for path in tmp_path.iterdir():
        with pytest.raises(EarmarkError, match=r"(neither|not) an earmark checkpoint"):
            load_checkpoint(path)
