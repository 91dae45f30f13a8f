import shutil
from itertools import permutations

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file
from torch.nn import functional

from earmark.core.errors import EarmarkError
from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.models.localizers import bam
from earmark.models.mos.damos import Damos, DamosConfig
from earmark.models.mos.dnsmos_c import DnsmosC, DnsmosCConfig, triplet_loss
from earmark.models.mos.dnsmos_pro import DnsmosPro
from earmark.models.mos.ssl_mos import SslMos
from earmark.models.shared.base import Batch
from earmark.models.shared.checkpoints import Checkpoint
from earmark.models.shared.dropout import ShiftedDropout
from earmark.models.shared.encoders import EncoderConfig, build_encoder
from earmark.models.shared.recipe import Recipe, Window
from tests.encoders import save_wav2vec2, save_wavlm, save_whisper
from tests.signals import babble, reference_signal


def size(module):
    return sum(parameter.numel() for parameter in module.parameters())


def batch_of(audio):
    return Batch(torch.from_numpy(audio)[None], torch.tensor([len(audio)]))


def small_bam(encoder=None):
    return bam.Bam(
        bam.BamConfig(encoder=encoder or {"name": "compact", "width": 16}, intra_channels=1)
    )


def damos(encoder, **settings):
    return Damos.create(DamosConfig(encoder=encoder, **settings), small_bam()).eval()


def test_parameter_counts_are_the_published_ones():
    with torch.device("meta"):
        model = bam.Bam(bam.BamConfig(encoder={"name": "compact", "width": 1024}))
    assert size(model) - size(model.encoder) == 50_348_323
    assert size(model.intra) == 38_787_360
    assert size(DnsmosPro(DnsmosPro.Config())) == size(DnsmosC(DnsmosCConfig())) == 73_826


@pytest.mark.parametrize(
    ("name", "mean", "variance"), [("BVCC", 2.2420, 0.3724), ("NISQA", 1.7187, 0.0723)]
)
def test_dnsmos_pro_with_the_published_weights_gives_the_published_outputs(
    real_data, name, mean, variance
):
    weights = load_file(real_data / "dnsmos-pro" / f"{name}.safetensors")
    model = DnsmosPro(DnsmosPro.Config()).eval()
    model.load_state_dict(
        {
            k.replace("_encoder.encoder", "convolutions").removeprefix("_head."): v
            for k, v in weights.items()
        }
    )
    outputs = model(batch_of(reference_signal()))
    assert (outputs["mos"].item(), outputs["mos_std"].item() ** 2) == pytest.approx(
        (mean, variance), abs=2e-4
    )


@pytest.mark.parametrize("reduction", ["sum", "mean", "mean_active"])
@pytest.mark.parametrize("unit", [False, True])
def test_the_triplet_loss_is_a_plain_triple_loop(reduction, unit):
    torch.manual_seed(0)
    embeddings, fifths = torch.randn(9, 4, requires_grad=True), [15, 16, 17, 5, 25, 16, 11, 20, 22]
    points = [row / np.linalg.norm(row) if unit else row for row in embeddings.detach().numpy()]
    hinges = [
        max(0, np.linalg.norm(points[i] - points[j]) - np.linalg.norm(points[i] - points[k]) + 0.1)
        for i, j, k in permutations(range(9), 3)
        if abs(fifths[i] - fifths[j]) < abs(fifths[i] - fifths[k])
    ]
    divisor = {"sum": 1, "mean": len(hinges), "mean_active": np.count_nonzero(hinges)}[reduction]
    config = DnsmosCConfig(reduction=reduction, margin=0.1, unit_embeddings=unit)
    loss = triplet_loss(embeddings, torch.tensor(fifths) / 5, config)
    assert loss.item() == pytest.approx(sum(hinges) / divisor, rel=1e-5)
    assert torch.autograd.grad(loss, embeddings)[0].isfinite().all()


def test_dropout_drops_its_share_afresh_each_time_and_keeps_the_mean():
    dropout, ones = (
        ShiftedDropout(0.3),
        torch.ones(4, 8, 300, 161).to(memory_format=torch.channels_last),
    )
    first, second = dropout(ones), dropout(ones)
    assert (first == 0).float().mean().item() == pytest.approx(0.3, abs=0.003)
    assert ((first == 0) & (second == 0)).float().mean().item() == pytest.approx(0.09, abs=0.003)
    assert first.mean().item() == pytest.approx(1, abs=0.005)
    assert dropout.eval()(ones).equal(ones)


def test_bam_links_frames_with_no_boundary_between_them():
    marks = np.random.default_rng(0).random(30) < 0.2
    expected = [
        [i == j or not marks[min(i, j) : max(i, j) + 1].any() for j in range(30)] for i in range(30)
    ]
    assert bam.segment_links(torch.from_numpy(marks)[None])[0].tolist() == expected


def test_bams_boundary_loss_mines_five_negatives_for_each_boundary():
    logits, marks = torch.linspace(-2, 2, 10)[None], torch.eye(10)[:1]
    expected = (functional.softplus(-logits[0, 0]) + functional.softplus(logits[0, 4:9]).sum()) / 6
    real = torch.arange(10)[None] < 9
    assert bam.boundary_loss(logits, marks, real).item() == pytest.approx(expected.item())
    assert bam.boundary_loss(logits, 0 * marks, real).item() == 0


def test_bams_frame_loss_trains_neither_boundary_branch_nor_wavlms_front_end(tmp_path):
    model = small_bam({"name": save_wavlm(tmp_path)}).train()
    model(batch_of(babble(1)))["frame_logits"].square().sum().backward()
    untouched = (model.inter, model.intra, model.encoder.network.feature_extractor)
    assert all(parameter.grad is None for part in untouched for parameter in part.parameters())
    assert model.encoder.network.encoder.layers[0].attention.q_proj.weight.grad.any()


@pytest.mark.parametrize("save", [None, save_wavlm, save_whisper])
def test_every_encoder_gives_eight_steps_a_frame(tmp_path, save):
    encoder = build_encoder(EncoderConfig(name=save(tmp_path) if save else "compact")).eval()
    for length, frames in ((7679, 3), (7680, 3), (7681, 4)):
        layers = encoder(torch.randn(2, length))
        assert [layer.shape for layer in layers] == [(2, 8 * frames, encoder.width)] * encoder.depth


def test_whisper_on_30_seconds_is_the_librarys_whisper(tmp_path):
    audio = np.pad(babble(29), (0, 16000))
    features = transformers.WhisperFeatureExtractor()(
        audio, sampling_rate=16000, return_tensors="pt"
    )
    folder = save_whisper(tmp_path)
    expected = transformers.WhisperModel.from_pretrained(folder).encoder(features.input_features)
    found = (
        build_encoder(EncoderConfig(name=folder))
        .eval()
        ._encode(torch.from_numpy(audio)[None], None)
    )
    torch.testing.assert_close(found[-1], expected.last_hidden_state, atol=1e-4, rtol=0)


def test_damos_is_the_papers_equations(tmp_path):
    model, batch = damos({"name": save_wavlm(tmp_path)}, modulation_bias=0.2), batch_of(babble(1.6))
    mask = torch.tensor([[0, 0, 1, 1, 1, 0, 0, 1, 0, 0]], dtype=torch.bool)
    layers = [layer[0] for layer in model.encoder(batch.audio)]
    summed = sum(model.layer_weight(layer.mean(0)).sigmoid() * layer for layer in layers)
    gate = model.gate(functional.interpolate(mask[None].float(), 80)[0].T)
    expected = model.score(model.head((0.2 + gate) * summed)).mean()
    found = model(Batch(batch.audio, batch.lengths, {"mask": mask}))["mos"]
    assert found.item() == pytest.approx(expected.item(), abs=1e-5)


@pytest.mark.parametrize("save", [save_wavlm, save_wav2vec2, save_whisper])
def test_first_layers_stores_only_those_and_hears_what_they_gave_before(tmp_path, save):
    encoder, batch = {"name": save(tmp_path / "encoder")}, batch_of(babble(0.64))
    whole = build_encoder(EncoderConfig(**encoder)).eval()
    model = SslMos(SslMos.Config(encoder=encoder, first_layers=1))
    Checkpoint(model, Recipe(**SslMos.paper_recipe), {}).save(tmp_path / "m.safetensors")
    model = Checkpoint.load(tmp_path / "m.safetensors").model
    torch.testing.assert_close(model.last_layer(batch)[0], whole(batch.audio, batch.lengths)[0])
    assert not [
        name
        for name in model.state_dict()
        if "encoder.layers.1." in name or "network.layers.1." in name
    ]
    cut = Damos(DamosConfig(encoder=encoder, film=False, first_layers=1)).eval()
    torch.testing.assert_close(cut.layers(batch)[0], model.last_layer(batch)[0][:, :, None])
    with pytest.raises(EarmarkError, match=r"first_layers is 4, and .* has \d layers"):
        Damos(DamosConfig(encoder=encoder, film=False, first_layers=4))


@pytest.mark.parametrize(
    "settings", [{}, {"pooled_steps": 8, "standardize": True}, {"lqr": False, "layers": "last"}]
)
def test_padding_never_enters_damoss_means(tmp_path, settings):
    model = Damos(DamosConfig(encoder={"name": save_wavlm(tmp_path)}, film=False, **settings))
    clip, engine = Clip(babble(2.1)[:32100]), Engine(model)
    short, long = (
        engine.predict(clip, Window(seconds=seconds, anchor="centre", pad="zeros"))
        for seconds in (2.4, 8)
    )
    assert short["mos"] == pytest.approx(long["mos"], abs=1e-5)


@pytest.mark.parametrize("save", [save_wavlm, save_whisper])
def test_a_checkpoint_needs_nothing_else(tmp_path, save):
    model = damos({"name": save(tmp_path / "encoder"), "frozen": True})
    recipe = Recipe(**Damos.paper_recipe)
    Checkpoint(model, recipe, {"seed": 1}).save(tmp_path / "m.safetensors")
    shutil.rmtree(tmp_path / "encoder")
    loaded = Checkpoint.load(tmp_path / "m.safetensors")
    assert loaded.recipe == recipe
    assert loaded.model(batch_of(babble(2)))["mos"] == model(batch_of(babble(2)))["mos"]
    assert not loaded.model.train().localizer.training


def test_a_checkpoint_is_as_readable_as_any_new_file(tmp_path):
    Checkpoint(small_bam(), Recipe(**bam.Bam.paper_recipe), {}).save(tmp_path / "m.safetensors")
    (tmp_path / "plain").touch()
    assert (tmp_path / "m.safetensors").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_another_file_is_not_taken_for_a_checkpoint(tmp_path):
    (tmp_path / "m.safetensors").write_text("hello")
    with pytest.raises(EarmarkError, match="not an earmark checkpoint"):
        Checkpoint.load(tmp_path / "m.safetensors")
