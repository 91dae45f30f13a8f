"""One update of BAM and of DAMOS on a WavLM-Large with random weights. It needs 12 GB of memory."""

import resource
import time

import numpy as np
import pytest
import torch

from earmark.audio.frames import boundary_labels, frame_count
from earmark.inference.windows import Clip
from earmark.rehearsal.encoders import WAVLM_LARGE, save_wavlm
from earmark.training.loop import Trainer
from earmark.training.runs import RunSettings
from earmark.training.tasks import Task
from tests.signals import babble

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("full_size")]
BATCH = 2


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wavlm-large")
    yield save_wavlm(folder, 24, WAVLM_LARGE)
    (folder / "model.safetensors").unlink()


def resolved(model, kind, encoder):
    training = {"epochs": 1, "batch_size": BATCH}
    settings = RunSettings(model=model, network={"encoder": {"name": encoder}}, training=training)
    return settings.resolve(kind, model)


def clip(seed):
    audio = babble(9, seed)
    labels = (np.arange(frame_count(len(audio))) // 8 % 2).astype(np.uint8)
    return Clip(audio, {"labels": labels, "boundaries": boundary_labels(labels)}, {"mos": 2.0})


@pytest.mark.parametrize("name", ["bam", "damos"])
def test_an_update_moves_each_part_by_its_learning_rate(name, encoder, tmp_path, monkeypatch):
    torch.manual_seed(0)
    run = resolved("bam", "localizers", encoder)
    model = run.model.create(run.config)
    if name == "damos":
        run = resolved("damos", "mos", encoder)
        model = run.model.create(run.config, model)
    assert sum(p.numel() for p in model.encoder.parameters()) == pytest.approx(316e6, rel=0.005)
    before = {key: p.detach().flatten()[:4096].clone() for key, p in model.named_parameters()}
    task = Task(BATCH, clip, lambda engine, window: {run.recipe.select_by: 0.5}, {})
    trainer = Trainer(model, run.recipe, task, seed=0)
    monkeypatch.setattr(trainer, "_save", lambda path: None)  # It would write 6 GB.
    started = time.process_time()
    trainer.fit(tmp_path / "progress.pt")
    seconds, peak = (
        time.process_time() - started,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    )
    print(f"\n{name}: {seconds:.0f} CPU seconds; the process's peak is {peak * 1024 / 1e9:.1f} GB")

    def moved(prefix):
        now = {key: p for key, p in model.named_parameters() if key.startswith(prefix)}
        return max(
            float((p.detach().flatten()[:4096] - before[k]).abs().max()) for k, p in now.items()
        )

    # Adam's first step is as long as its rate. These are the papers' rates.
    encoder_rate, head, head_rate = {
        "bam": (1e-5, "classify", 1e-5),
        "damos": (1e-6, "head", 1e-4),
    }[name]
    assert np.isfinite(trainer.curves[0]["loss"])
    for layer in (0, 23):
        assert moved(f"encoder.network.encoder.layers.{layer}.") == pytest.approx(
            encoder_rate, rel=0.1
        )
    assert moved(head) == pytest.approx(head_rate, rel=0.1)
    assert moved("encoder.network.feature_extractor") == 0
    assert name == "bam" or moved("localizer") == 0
