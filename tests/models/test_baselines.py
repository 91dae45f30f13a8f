from itertools import product

import librosa
import numpy as np
import pytest
import scipy.signal
import scipy.stats
import torch

from earmark.core.errors import EarmarkError
from earmark.inference.engine import Engine
from earmark.inference.windows import Clip, collate
from earmark.models.localizers.bam import Bam, BamConfig
from earmark.models.mos.damos import Damos, DamosConfig
from earmark.models.mos.mosa_net_plus import SincFilters
from earmark.models.shared.base import Batch, model_class
from earmark.models.shared.checkpoints import Checkpoint
from earmark.models.shared.mosnet_cnn import MosnetCnn, MosnetCnnConfig
from earmark.models.shared.recipe import Recipe
from earmark.training.loop import Trainer
from earmark.training.runs import RunSettings
from earmark.training.tasks import Task
from tests.signals import babble, vowel, white

ENCODER = {"ssl_mos": "wav2vec2", "utmos": "wavlm", "mosa_net_plus": "whisper"}
SMALL = {
    "ssl_mos": {},
    "utmos": {"hidden": 8, "listener_slots": 4, "tolerance": 0.05},
    "ldnet": {"blocks": 4, "tolerance": 0.1},
    "nisqa": {},
    "mosa_net_plus": {"channels": 2},
    "deepmos": {"channels": 2},
    "dnsmos_p835": {"freeze_first_stage": True},
}


@pytest.fixture
def build(encoders):
    def model(name, **changes):
        network = SMALL[name] | changes
        if name in ENCODER:
            network |= {"encoder": {"name": encoders[ENCODER[name]]}}
        resolved = RunSettings(model=name, network=network).resolve("mos", "run")
        torch.manual_seed(0)
        return resolved.model.create(resolved.config).eval()

    return model


def batch_of(*waveforms, length=None, ratings=(2.0, 4.5, 3.0)):
    clips = [
        Clip(audio, targets=dict.fromkeys(("mos", "sig", "bak"), rating))
        for audio, rating in zip(waveforms, ratings, strict=False)
    ]
    spans = [(0, len(audio)) for audio in waveforms]
    return collate(clips, spans, length or max(map(len, waveforms)), "zeros", torch.device("cpu"))


def speech(samples, pitch=120):
    return (vowel(1, pitch) + white(1, pitch, 0.01))[:samples]


@pytest.mark.parametrize(
    ("name", "count"), [("ldnet", 957_057), ("nisqa", 218_402), ("dnsmos_p835", 287_267)]
)
def test_parameter_counts_are_the_published_ones(name, count):
    cls = model_class("mos", name)
    assert sum(parameter.numel() for parameter in cls(cls.Config()).parameters()) == count


@pytest.mark.parametrize("name", SMALL)
def test_a_clip_scores_the_same_alone_and_in_a_batch(build, name):
    model, clips = build(name), [speech(5120), speech(7777, 170), speech(3001, 210)]
    with torch.no_grad():
        model.train()(batch_of(*clips))  # Fresh batch norms would hide a leak.
        together = model.eval()(batch_of(*clips))
        for index, clip in enumerate(clips):
            for output, value in model(batch_of(clip)).items():
                torch.testing.assert_close(together[output][index], value[0], atol=2e-4, rtol=0)


@pytest.mark.parametrize("name", ["ldnet", "nisqa", "deepmos", "mosa_net_plus", "utmos"])
def test_padding_enters_neither_the_loss_nor_a_batch_norm(build, name):
    results = []
    for length in (7000, 15_000):
        model = build(name, dropout=0, **{"channel_dropout": 0} if name == "nisqa" else {}).train()
        if name in ENCODER:
            model.encoder.eval()
        batch = batch_of(speech(7000), speech(4000, 170), length=length)
        outputs = model(batch)
        torch.manual_seed(0)
        statistics = [v for key, v in model.state_dict().items() if "running" in key]
        results.append([model.loss(outputs, batch), *statistics])
    torch.testing.assert_close(*results, atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize("name", SMALL)
def test_it_overfits_a_few_clips_and_survives_a_checkpoint(build, tmp_path, name):
    ratings, noise = [4.5, 3.5, 2.5, 1.5], [0.001, 0.02, 0.1, 0.5]
    clips = [
        Clip(
            vowel(0.17, 100 + 40 * n) + white(0.17, n, noise[n]),
            targets=dict.fromkeys(("mos", "sig", "bak"), ratings[n]),
        )
        for n in range(4)
    ]

    def scores(engine, window):
        return np.array([engine.predict(clip, window)["mos"] for clip in clips])

    def validate(engine, window):
        return {"mse": float(np.mean((scores(engine, window) - ratings) ** 2))}

    model = build(name, **{"freeze_first_stage": False} if name == "dnsmos_p835" else {})
    whole = {"seconds": 1, "anchor": "start", "pad": "zeros"}
    recipe = Recipe(
        learning_rate={"ssl_mos": 0.02, "utmos": 0.02, "dnsmos_p835": 0.001}.get(name, 0.004),
        schedule="cosine",
        epochs=1,
        epoch_updates=30 if name == "dnsmos_p835" else 60,
        batch_size=4,
        max_gradient_norm=5,
        crop=whole,
        pad_to="longest",
        window=whole | {"anchor": "all"},
        select_by="mse",
        mixed_precision=name == "dnsmos_p835",
    )
    checkpoint = Trainer(model, recipe, Task(4, clips.__getitem__, validate, {}), 0).fit(
        tmp_path / "progress.pt"
    )
    learnt = scores(Engine(checkpoint.model), recipe.window)
    assert np.mean((learnt - ratings) ** 2) < np.var(ratings) / 5
    checkpoint.save(tmp_path / "m.safetensors")
    loaded = Engine(Checkpoint.load(tmp_path / "m.safetensors").model)
    assert scores(loaded, recipe.window) == pytest.approx(learnt, abs=1e-5)
    for awkward in (np.zeros(4000, "f"), speech(100)):
        outputs = loaded.predict(Clip(awkward), recipe.window)
        assert np.isfinite(outputs["mos"]) and outputs["embedding"].ndim == 1


@pytest.mark.parametrize("name", SMALL)
def test_the_published_recipe_reaches_every_weight_through_a_padded_batch(build, tmp_path, name):
    model, targets = build(name).train(), dict.fromkeys(("mos", "sig", "bak"), 5.0)
    clips = [Clip(speech(3000 * n), targets=targets) for n in (1, 2)]
    brief = {"epochs": 1, "epoch_updates": 1, "batch_size": 2, "crop": {"seconds": 0.5}}
    recipe = RunSettings(model=name, training=brief).resolve("mos", "run").recipe
    task = Task(2, clips.__getitem__, lambda *_: {recipe.select_by: 0}, {})
    Trainer(model, recipe, task, 0).fit(tmp_path / "progress.pt")
    gradients = {key: p.grad for key, p in model.named_parameters() if p.requires_grad}
    assert [key for key, g in gradients.items() if g is None or not g.isfinite().all()] == []


def test_a_change_to_one_encoder_setting_keeps_the_models_other_defaults():
    def encoder(model, **changes):
        run = RunSettings(model=model, network={"encoder": changes})
        return run.resolve("mos", "run").config.encoder

    assert encoder("ssl_mos", frozen=True).name == "facebook/wav2vec2-base"
    assert encoder("mosa_net_plus", name="openai/whisper-tiny").frozen


@pytest.mark.filterwarnings("ignore:Empty filters")
def test_nisqas_features_are_librosas(build):
    audio = babble(1)
    options = {"n_fft": 4096, "hop_length": 160, "win_length": 320, "pad_mode": "reflect"}
    mel = librosa.feature.melspectrogram(
        y=audio, sr=16000, power=1, n_mels=48, fmax=20_000, **options
    )
    found = build("nisqa").decibels(torch.from_numpy(audio)).T
    np.testing.assert_allclose(found, librosa.amplitude_to_db(mel, amin=1e-4), atol=0.01)


def test_the_sinc_filters_are_scipys_band_passes():
    bank, audio = SincFilters(), white(0.2)
    low = 50 + bank.low_hz[100].item()
    high = low + 50 + bank.band_hz[100].item()
    taps = scipy.signal.firwin(251, [low, high], pass_zero=False, scale=False, fs=16000)
    expected = np.convolve(audio, taps / taps[125], "same")[::256]
    found = bank(torch.from_numpy(audio)[None])[0, :, 100].detach()
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_steps_of_mosnets_cnn_are_moments_in_time():
    torch.manual_seed(0)
    cnn, real = MosnetCnn(MosnetCnnConfig(channels=8)).eval(), torch.ones(1, 60, dtype=torch.bool)
    features = torch.rand(1, 60, 257, requires_grad=True)
    cnn(features, real)[0, 30].sum().backward()
    assert features.grad[0].any(1).nonzero().flatten().tolist() == list(range(18, 43))


def test_utmoss_and_ldnets_losses_are_the_plain_sums(build):
    steps, rated = [[3.2, 4.4, 1.0], [1.5, 2.9], [4.0]], [3.5, 2.0, 5.0]
    padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in steps], True)
    means = [float(np.mean(row)) for row in steps]
    outputs = {"step_mos": padded, "real": padded > 0, "mos": torch.tensor(means)}
    batch = Batch(None, None, targets={"mos": torch.tensor(rated)})
    errors = [step - y for row, y in zip(steps, rated, strict=True) for step in row]
    ldnet = sum(e**2 for e in errors if abs(e) > 0.5) / 6
    assert build("ldnet", tolerance=0.5).loss(outputs, batch).item() == pytest.approx(ldnet)
    pairs = [
        max(0, abs((means[i] - means[j]) / 2 - (rated[i] - rated[j]) / 2) - 0.1)
        for i, j in product(range(3), repeat=2)
    ]
    utmos = sum((e / 2) ** 2 for e in errors if abs(e / 2) > 0.25) / 6 + 0.5 * np.mean(pairs) / 2
    assert build("utmos", tolerance=0.25).loss(outputs, batch).item() == pytest.approx(utmos)


def test_deepmoss_loss_is_a_gaussians_plus_the_distance_to_its_teacher(build):
    model, real = build("deepmos", target_noise=0), torch.tensor([[True, True, False]])
    student, teacher = (
        {"step_mos": torch.tensor([mean]), "step_variance": torch.tensor([variance]), "real": real}
        for mean, variance in (([3.0, 4, 9], [0.25, 4, 9]), ([2.0, 4, 0], [0.25, 1, 0]))
    )
    expected = -scipy.stats.norm.logpdf(3.5, [3, 4], [0.5, 2]).mean() - np.log(2 * np.pi) / 2
    batch = Batch(None, None, targets={"mos": torch.tensor([3.5])})
    assert model.loss(student, batch).item() == pytest.approx(expected)
    assert model.teacher_loss(student, teacher).item() == pytest.approx(1 / 2 + 9 / 2)


@pytest.mark.parametrize("name", ["utmos", "ldnet"])
def test_a_prediction_is_the_mean_listeners(build, name):
    model, batch = build(name), batch_of(speech(4000))
    heard_by = [
        model(Batch(batch.audio, batch.lengths, targets={"listener": torch.tensor([slot])}))["mos"]
        for slot in (0, 1)
    ]
    assert model(batch)["mos"] == heard_by[0] != heard_by[1]


def test_damos_can_read_one_layer_alone(encoders):
    def damos(layers):
        return Damos(DamosConfig(encoder={"name": encoders["wavlm"]}, film=False, layers=layers))

    model, batch = damos(2).eval(), batch_of(speech(5120))
    expected = model.score(model.head(model.encoder(batch.audio)[1])).mean()
    assert model(batch)["mos"].item() == pytest.approx(expected.item(), abs=1e-5)
    with pytest.raises(EarmarkError, match="has 3 layers"):
        damos(4)
    with pytest.raises(EarmarkError, match="film: false"):
        model.force_mask("ones")


def test_damoss_mask_can_be_forced_after_training(encoders):
    localizer = Bam(BamConfig(encoder={"name": "compact", "width": 16}, intra_channels=1))
    model = Damos.create(DamosConfig(encoder={"name": encoders["wavlm"]}), localizer).eval()
    plain = batch_of(speech(5120))

    def given(*mask):
        frames = {"mask": torch.tensor([mask], dtype=torch.bool)}
        return model(Batch(plain.audio, plain.lengths, frames))["mos"]

    expected = {"zeros": given(0, 0), "ones": given(1, 1)}
    assert expected["zeros"] != expected["ones"]
    for mask, score in expected.items():
        model.force_mask(mask)
        assert model(plain)["mos"] == given(0, 1) == score
