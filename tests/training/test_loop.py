import numpy as np
import pytest
import torch

from earmark.core.errors import EarmarkError
from earmark.inference.windows import Clip, collate, crop_span
from earmark.metrics.agreement import agreement
from earmark.models.mos.damos import Damos, DamosConfig
from earmark.models.mos.dnsmos_c import DnsmosC, DnsmosCConfig
from earmark.models.shared.recipe import Recipe, Window
from earmark.training.cache import cached
from earmark.training.loop import Trainer
from earmark.training.optimizing import build_optimizer, rate_factor
from earmark.training.tasks import Task
from tests.signals import vowel, white

WINDOW = {"seconds": 0.32, "anchor": "random", "pad": "repeat"}
CLIPS = [
    Clip(
        vowel(0.4, 100 + 9 * (n % 5)) + white(0.4, n, 10 ** (-1 - n / 8)),
        targets={"mos": 1 + n / 4},
    )
    for n in range(16)
]


def trainer(validate=None, clips=CLIPS, epochs=3):
    def correlate(engine, window):
        scores = [engine.predict(clip, window)["mos"] for clip in clips]
        return agreement(scores, [clip.targets["mos"] for clip in clips])

    torch.manual_seed(0)
    changes = {
        "learning_rate": 0.003,
        "epochs": epochs,
        "batch_size": 8,
        "crop": WINDOW,
        "window": WINDOW,
    }
    task = Task(len(clips), clips.__getitem__, validate or correlate, {})
    return Trainer(DnsmosC(DnsmosCConfig()), Recipe(**DnsmosC.paper_recipe | changes), task, seed=1)


def test_it_learns(tmp_path):
    run = trainer(epochs=10)
    run.fit(tmp_path / "p.pt")
    # Not the loss: at this rate, one overconfident batch can multiply a Gaussian's.
    assert run.curves[-1]["val_mse"] < 0.75 * run.curves[0]["val_mse"] and run.best["merit"] > 0.8


def test_a_resumed_run_ends_with_the_same_weights(tmp_path):
    def scores(*values):
        remaining = iter(values)
        return lambda engine, window: {"lcc": next(remaining)}

    unbroken = trainer(scores(0.1, 0.2, 0.3)).fit(tmp_path / "a.pt").model.state_dict()
    with pytest.raises(StopIteration):
        trainer(scores(0.1)).fit(tmp_path / "b.pt")
    resumed = trainer(scores(0.2, 0.3)).fit(tmp_path / "b.pt").model.state_dict()
    assert all(resumed[name].equal(value) for name, value in unbroken.items())


def test_the_best_epoch_is_kept_not_the_last(tmp_path):
    seen = []

    def validate(engine, window):
        seen.append(engine.model.head[0][0].weight.clone())
        return {"lcc": [None, 0.9, 0.5][len(seen) - 1]}

    checkpoint = trainer(validate).fit(tmp_path / "p.pt")
    assert checkpoint.training["epoch"] == 2
    assert checkpoint.model.head[0][0].weight.equal(seen[1]) and not seen[1].equal(seen[2])


def test_a_nan_loss_stops_with_a_message(tmp_path):
    with pytest.raises(EarmarkError, match="loss became nan in epoch 1"):
        trainer(clips=[Clip(white(1), targets={"mos": float("nan")})] * 4).fit(tmp_path / "p.pt")


def test_damoss_defaults_are_its_papers_rates_and_schedule():
    model = Damos(DamosConfig(encoder={"name": "compact"}, film=False))
    recipe = Recipe(**Damos.paper_recipe)
    encoder, rest = build_optimizer(model, recipe).param_groups
    assert (encoder["lr"], rest["lr"], rest["weight_decay"]) == (1e-6, 1e-4, 1e-4)
    assert len(encoder["params"]) == len(list(model.encoder.parameters()))
    assert [rate_factor(recipe, at) for at in (0.1, 9.9, 10.1, 29.9)] == pytest.approx(
        [1, 1, 0.1, 0.01]
    )


def test_a_random_crop_keeps_labels_with_their_audio():
    clip = Clip(np.repeat(np.arange(1, 41, dtype="f"), 2560)[:-1], {"labels": np.arange(1, 41)})
    rng, window = np.random.default_rng(0), Window(seconds=4, anchor="random", pad="zeros")
    spans = [crop_span(clip, window, rng) for _ in range(100)]
    batch = collate([clip] * 100, spans, 64000, "zeros", torch.device("cpu"))
    assert batch.audio[:, ::2560].equal(batch.frames["labels"].float())
    assert set(batch.frames["labels"].flatten().tolist()) == set(range(1, 41))


def test_the_cache_computes_once_and_stays_under_its_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("EARMARK_CACHE_GB", "1e-6")  # 1,000 bytes.
    calls = []

    def compute(index):
        calls.append(index)
        return {"x": np.full((index + 1, 25), index, "f")}

    for name in ("a", "a", "b"):
        assert cached(tmp_path / name, compute, [1, 2, 3], "")(2)["x"].tolist() == [[2] * 25] * 3
    assert calls == [0, 1, 2, 0, 1, 2]
    assert [path.name for path in tmp_path.iterdir()] == ["b"]
    assert cached(tmp_path / "big", compute, [1, 2, 3, 4, 5], "") is compute
