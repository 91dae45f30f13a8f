from collections import Counter

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode

from earmark.inference.windows import Clip
from earmark.models.shared.base import Model, model_class
from earmark.models.shared.recipe import Recipe
from earmark.training.batching import epoch_plan, make_batch
from earmark.training.loop import Trainer
from earmark.training.optimizing import MuonWithAdamW, build_optimizer, build_scheduler
from earmark.training.tasks import Task
from tests.signals import tone, white

WINDOW = {"seconds": 0.32, "anchor": "random", "pad": "zeros"}
CLIPS = [Clip(white(0.4, n), targets={"mos": 1 + n / 3}) for n in range(11)]


class Line(Model):
    def __init__(self, dropout):
        super().__init__()
        self.layers = nn.Sequential(nn.Dropout(dropout), nn.Linear(4, 1))

    def forward(self, batch):
        return {"mos": self.layers(batch.audio[:, :4])[:, 0]}

    def loss(self, outputs, batch):
        return (outputs["mos"] - batch.targets["mos"]).square().mean()

    def teacher_loss(self, outputs, teacher):
        return (outputs["mos"] - teacher["mos"]).square().mean()


def recipe(**changes):
    plain = {"learning_rate": 0.05, "epochs": 5, "batch_size": 4, "select_by": "lcc"}
    return Recipe(**plain | {"crop": WINDOW, "window": WINDOW, "mixed_precision": False} | changes)


def trainer(scores, dropout=0.2, **changes):
    remaining, settings = iter(scores), recipe(**changes)
    task = Task(11, CLIPS.__getitem__, lambda *_: {settings.select_by: next(remaining)}, {})
    torch.manual_seed(0)
    return Trainer(Line(dropout), settings, task, seed=1)


def weights(model):
    return torch.cat([parameter.detach().flatten() for parameter in model.parameters()])


@pytest.mark.parametrize(
    "changes",
    [
        {"optimizer": "sgd", "schedule": "linear", "accumulate": 2, "epoch_updates": 2},
        {"optimizer": "rmsprop", "schedule": "step", "step_epochs": 1, "step_factor": 0.5},
        {"schedule": "plateau", "step_epochs": 1, "plateau_threshold": 0.9},
        {"teacher": {"decay": 0.9, "early_decay": 0.5, "early_epochs": 3}},
        {"max_pitch_cents": 300, "max_tempo_change": 0.1, "epoch_updates": 1},
    ],
)
def test_a_resumed_run_ends_with_the_same_weights(tmp_path, changes):
    unbroken = trainer([1, 2, 3, 4, 5], **changes).fit(tmp_path / "a.pt")
    with pytest.raises(StopIteration):
        trainer([1, 2], **changes).fit(tmp_path / "b.pt")
    resumed = trainer([3, 4, 5], **changes).fit(tmp_path / "b.pt")
    assert weights(resumed.model).equal(weights(unbroken.model))


def test_it_stops_early_and_stays_stopped_when_resumed(tmp_path):
    for scores in ([0.9, 0.5, 0.6, 0.7], []):
        run = trainer(scores, select_by="l1", patience=2, epochs=50)
        assert (run.fit(tmp_path / "p.pt").training["epoch"], len(run.curves)) == (2, 4)


def test_accumulated_batches_are_one_large_batch(tmp_path):
    common = {"dropout": 0, "optimizer": "sgd", "epochs": 1}
    large = trainer([1], batch_size=6, **common).fit(tmp_path / "a.pt")
    split = trainer([1], batch_size=2, accumulate=3, **common).fit(tmp_path / "b.pt")
    torch.testing.assert_close(weights(split.model), weights(large.model))


def test_the_teacher_is_the_moving_average_and_is_what_is_kept(tmp_path):
    teacher = {"decay": 0.9, "early_decay": 0.5, "early_epochs": 1}
    run = trainer([1, 2], epochs=2, teacher=teacher)
    expected, students = weights(run.model), []
    run.optimizer.register_step_post_hook(lambda *_: students.append(weights(run.model)))
    kept = run.fit(tmp_path / "p.pt").model
    for decay, student in zip([0.5] * 3 + [0.9] * 3, students, strict=True):
        expected = decay * expected + (1 - decay) * student
    torch.testing.assert_close(weights(kept), expected)


def test_epochs_of_a_fixed_length_still_go_through_whole_passes():
    settings = recipe(epoch_updates=2, accumulate=2, batch_size=2)
    seen = np.ravel([epoch_plan(settings, 6, 0, epoch) for epoch in (1, 2, 3)]).reshape(4, 6)
    assert all(Counter(one_pass) == Counter(range(6)) for one_pass in seen)
    assert len({tuple(one_pass) for one_pass in seen}) > 1


def published(name, updates_per_epoch):
    settings = Recipe(**model_class("mos", name).paper_recipe)
    optimizer = build_optimizer(Line(0), settings)
    scheduler = build_scheduler(optimizer, settings, updates_per_epoch)
    optimizer.step()
    return optimizer, scheduler


@pytest.mark.parametrize(
    ("name", "rates"),
    [
        ("utmos", {2000: 1e-5, 4000: 2e-5, 9500: 1e-5, 15_000: 0}),
        ("ldnet", {999: 1e-3, 1000: 0.97e-3, 2500: 0.97**2 * 1e-3}),
    ],
)
def test_the_published_rates_by_update(name, rates):
    optimizer, scheduler = published(name, 1000)
    for update in range(1, max(rates) + 1):
        scheduler.step()
        if update in rates:
            assert optimizer.param_groups[0]["lr"] == pytest.approx(rates[update], rel=1e-3)


def test_the_rate_falls_when_the_training_loss_stalls(tmp_path):
    run = trainer(range(5), schedule="plateau", step_epochs=1, plateau_threshold=0.9)
    run.fit(tmp_path / "p.pt")
    assert run.optimizer.param_groups[0]["lr"] == pytest.approx(0.05 / 100)


def test_whole_clips_are_padded_only_to_the_longest():
    settings = recipe(crop=WINDOW | {"seconds": 10}, pad_to="longest")
    batch = make_batch([Clip(white(1)), Clip(white(2))], settings, np.random.default_rng(0), "cpu")
    assert batch.audio.shape == (2, 32000) and batch.lengths.tolist() == [16000, 32000]


def test_each_example_gets_its_own_pitch_and_tempo():
    settings = Recipe(**model_class("mos", "utmos").paper_recipe)
    batch = make_batch([Clip(tone(1000, 1))] * 12, settings, np.random.default_rng(0), "cpu")
    cents = 1200 * np.log2(np.abs(np.fft.rfft(batch.audio, 16000)).argmax(1) / 1000)
    tempo = 16000 / batch.lengths.numpy()
    assert np.abs(cents).max() < 320 and np.ptp(cents) > 300
    assert np.abs(tempo - 1).max() < 0.101 and np.ptp(tempo) > 0.1


def test_muon_takes_the_same_step_without_multiplying_in_emulated_bfloat16(monkeypatch):
    def step(has_bfloat16):
        monkeypatch.setattr("earmark.training.optimizing.has_bfloat16", lambda _: has_bfloat16)
        torch.manual_seed(0)
        layer = nn.Linear(96, 64)
        before = layer.weight.detach().clone()
        layer(torch.randn(128, 96)).square().sum().backward()
        with Products() as products:
            MuonWithAdamW(layer, recipe(optimizer="muon")).step()
        return layer.weight.detach() - before, products.types

    class Products(TorchDispatchMode):
        types = frozenset()

        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            if "mm" in func.__name__:
                self.types |= {args[0].dtype}
            return func(*args, **kwargs or {})

    (native, native_types), (widened, widened_types) = step(True), step(False)
    assert (native_types, widened_types) == ({torch.bfloat16}, {torch.float32})
    assert (native - widened).norm() < 0.03 * native.norm()
