import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import stats

from earmark.core.errors import EarmarkError
from earmark.inference.engine import Engine
from earmark.models.localizers.bam import Bam, BamConfig
from earmark.models.shared.checkpoints import Checkpoint
from earmark.models.shared.encoders import Encoder
from earmark.training.cache import cached
from earmark.training.clips import cached_clips
from earmark.training.examples import training_examples
from earmark.training.loop import Trainer
from earmark.training.rating import rating_task
from earmark.training.runs import RunSettings
from tests.encoders import save_whisper

CACHE = Path("cache")


def prepare(name, localizer=None, network=(), **training):
    run = RunSettings(model=name, network=dict(network), training=training).resolve("mos", "run")
    return run.model.create(run.config, localizer), run.recipe


def changed(corpus, **columns):
    return replace(corpus, clips=corpus.clips.assign(**columns))


def targets(task):
    return [dict(task.clip(index).targets) for index in range(task.size)]


def test_each_vote_is_an_example_beside_the_mean_listeners(corpus):
    corpus.save(Path("saved"))
    task = rating_task(corpus.load(Path("saved")), *prepare("ldnet"), CACHE)
    by_listener = {}
    for example in targets(task):
        by_listener.setdefault(example["listener"], []).append(example["mos"])
    assert by_listener == {
        0: [1, 1.5, 2.5, 3, 4, 4],
        1: [1, 1, 2, 2, 3, 3],
        2: [2, 4, 5],
        3: [1, 3, 5],
    }
    assert task.description["listeners_used"]
    with pytest.raises(EarmarkError, match=r"3 listeners.*listener_slots must be at least 4"):
        rating_task(corpus, *prepare("ldnet", network={"listener_slots": 3}), CACHE)


def test_deepmos_sees_a_clips_mean_once_for_each_vote(corpus):
    task = rating_task(corpus, *prepare("deepmos"), CACHE)
    assert targets(task) == [{"mos": mos} for mos in np.repeat([1, 1.5, 2.5, 3, 4, 4], 2)]


def test_removing_listeners_bias_brings_targets_nearer_the_true_quality(corpus):
    rng = np.random.default_rng(0)
    quality, bias = rng.normal(3, 0.8, 600), rng.normal(0, 0.5, 15)
    panels = [rng.choice(15, rng.integers(1, 4), replace=False) for _ in quality]
    votes = [q + bias[p] + rng.normal(0, 0.1, len(p)) for q, p in zip(quality, panels, strict=True)]
    clips = pd.DataFrame({"votes": votes, "listeners": [None, *panels[1:]]})
    corpus = replace(corpus, clips=clips.assign(mos=clips["votes"].map(np.mean)))
    model, recipe = prepare("dnsmos_pro", remove_listener_bias=True)
    found = np.array([row["mos"] for _, row in training_examples(corpus, model, recipe).rows])
    plain = corpus.clips["mos"]
    assert np.std(found - quality) < 0.5 * np.std(plain - quality)
    assert (found[0], found.mean()) == pytest.approx((plain[0], plain.mean()))
    with pytest.raises(EarmarkError, match="Tones does not say who cast each vote"):
        training_examples(changed(corpus, listeners=None), model, recipe)


def test_the_cache_keeps_the_order_of_clips_that_threads_finish_out_of_turn(tmp_path):
    def compute(index):
        time.sleep(0.01 * (index % 5 == 1))
        return {"audio": np.full(index + 1, index)}

    read = cached(tmp_path / "entry", compute, range(1, 61), "Decoding", threads=3)
    assert [read(n)["audio"].tolist() for n in range(60)] == [[n] * (n + 1) for n in range(60)]


def test_a_corpus_without_listeners_is_said_to_have_none(corpus, capsys):
    task = rating_task(changed(corpus, listeners=None), *prepare("ldnet"), CACHE)
    assert "Tones has no per-listener ratings" in capsys.readouterr().err
    assert task.size == 6 and not task.description["listeners_used"]


def test_what_a_recipe_needs_and_lacks_is_named(corpus):
    with pytest.raises(EarmarkError, match="Tones has no SIG or BAK ratings"):
        rating_task(corpus, *prepare("dnsmos_p835"), CACHE)
    with pytest.raises(EarmarkError, match="system_srcc needs 3 or more systems"):
        rating_task(changed(corpus, system=None), *prepare("nisqa", select_by="system_srcc"), CACHE)
    with pytest.raises(EarmarkError, match=r"examples: must be one of clips, votes$"):
        prepare("nisqa", examples="listeners")


def test_validation_gives_the_l1_and_the_system_level_srcc(corpus):
    model, recipe = prepare("nisqa")
    val, engine = corpus.split("val"), Engine(model)
    clip = cached_clips(val, model, False, CACHE)
    table = val.clips.assign(
        ours=[engine.predict(clip(n), recipe.window)["mos"].item() for n in range(6)]
    )
    metrics = rating_task(corpus, model, recipe, CACHE).validate(engine, recipe.window)
    systems = table.groupby("system")[["ours", "mos"]].mean()
    assert metrics["system_srcc"] == pytest.approx(stats.spearmanr(systems).statistic)
    assert metrics["l1"] == pytest.approx((table["ours"] - table["mos"]).abs().mean())


def test_p835_is_fine_tuned_then_calibrated_to_each_scale(corpus):
    corpus = changed(corpus, sig=4.5, bak=corpus.clips["mos"] / 2 + 0.5)
    model, recipe = prepare(
        "dnsmos_p835",
        network={"start_from": "microsoft", "freeze_first_stage": True},
        epochs=1,
        crop={"seconds": 0.32},
        window={"pad": "zeros"},
    )
    before = model.network.body.dense[0].weight.clone()
    trainer = Trainer(model, recipe, rating_task(corpus, model, recipe, CACHE), 0)
    trainer.fit(Path("p.pt")).save(Path("m.safetensors"))
    loaded, val = Checkpoint.load(Path("m.safetensors")).model, corpus.split("val")
    clip = cached_clips(val, loaded, False, CACHE)
    outputs = [Engine(loaded).predict(clip(n), recipe.window) for n in range(6)]
    assert not loaded.network.body.dense[0].weight.equal(before)
    assert trainer.curves[0]["val_bak_lcc"] is not None
    for scale in ("sig", "bak", "mos"):  # A least-squares fit leaves no bias.
        mean = np.mean([output[scale] for output in outputs])
        assert mean == pytest.approx(val.clips[scale].mean(), abs=1e-3)


def test_every_model_on_a_frozen_encoder_shares_one_pass_of_it(corpus, monkeypatch):
    frozen = {"encoder": {"name": save_whisper("whisper"), "frozen": True}, "pooled_steps": 8}
    localizer = Bam(BamConfig(encoder={"name": "compact", "width": 16}, intra_channels=1))
    val, passes, encode = corpus.split("val"), [], Encoder.forward

    def counted(encoder, *arguments):
        passes.append(encoder.config.name)
        return encode(encoder, *arguments)

    monkeypatch.setattr(Encoder, "forward", counted)
    model, recipe = prepare("damos", localizer, frozen, window={"anchor": "all"})
    Checkpoint(model, recipe, {}).save(Path("m.safetensors"))
    models = [
        model,
        Checkpoint.load(Path("m.safetensors")).model,
        prepare("damos", localizer, frozen | {"modulation_bias": 2, "lqr": False})[0],
        prepare("damos", None, frozen | {"film": False, "layers": 1, "standardize": True})[0],
        *(prepare(name, None, frozen)[0] for name in ("ssl_mos", "utmos", "mosa_net_plus")),
    ]
    clips = [cached_clips(val, each, False, CACHE)(3) for each in models]
    assert sorted(passes) == ["compact"] * 6 + ["whisper"] * 6

    for each, clip in zip(models, clips, strict=True):
        kept, afresh = (
            Engine(each).predict(c, recipe.window)["mos"] for c in (clip, replace(clip, frames={}))
        )
        assert kept == pytest.approx(afresh, abs=2e-3)

    with torch.no_grad():
        model.encoder.network.conv1.bias.add_(1)
    other = cached_clips(val, model, False, CACHE)(3)
    assert not np.array_equal(other.frames["layers"], clips[0].frames["layers"])
