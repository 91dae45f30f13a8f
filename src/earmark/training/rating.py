"""A rated corpus as something to learn from."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from earmark.audio.frames import frame_count
from earmark.audio.loading import load_audio
from earmark.core.files import code_fingerprint, fingerprint
from earmark.corpora.manifest import Corpus
from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.metrics.agreement import agreement
from earmark.models.shared.base import Model
from earmark.models.shared.hardware import autocast
from earmark.models.shared.recipe import Window
from earmark.training.cache import Arrays, cached
from earmark.training.tasks import Task


def frozen_fingerprint(model: Model) -> str:
    digest = hashlib.sha256()
    for parameter in model.parameters():
        if not parameter.requires_grad:
            digest.update(parameter.detach().cpu().contiguous().numpy().data)
    return digest.hexdigest()


def _clips(corpus: Corpus, model: Model, mixed: bool, cache: Path) -> Callable[[int], Clip]:
    """Decoded audio and the model's frozen features are each computed once."""
    paths, lengths = corpus.paths(), corpus.clips["num_samples"].tolist()
    audio_key = fingerprint(
        corpus.clips["sha256"].tolist(), code_fingerprint("earmark.audio.loading")
    )
    decoded = cached(
        cache / audio_key, lambda index: {"audio": load_audio(paths[index])}, lengths, "Decoding"
    )
    engine = Engine(model)

    def encode(index: int) -> Arrays:
        was_training = model.training
        with autocast(engine.device, mixed):
            frames = engine.frozen_frames(Clip(decoded(index)["audio"]))
        model.train(was_training)
        return {k: v.astype(np.float16) if v.dtype == np.float32 else v for k, v in frames.items()}

    code = code_fingerprint("earmark.models", "earmark.inference")
    key = fingerprint(
        audio_key,
        model.frozen_settings(),
        frozen_fingerprint(model),
        mixed,
        code,
        torch.__version__,
    )
    frozen = cached(cache / key, encode, list(map(frame_count, lengths)), "Encoding")
    ratings = corpus.clips["mos"].tolist()
    return lambda index: Clip(decoded(index)["audio"], frozen(index), {"mos": ratings[index]})


def rating_task(corpus: Corpus, model: Model, mixed_precision: bool, cache: Path) -> Task:
    train, val = corpus.split("train"), corpus.split("val")
    train_clip, val_clip = (_clips(part, model, mixed_precision, cache) for part in (train, val))

    def validate(engine: Engine, window: Window) -> dict[str, float | None]:
        scores = [engine.predict(val_clip(index), window)["mos"] for index in val.clips.index]
        return agreement(scores, val.clips["mos"])

    content = [part.clips[column].tolist() for part in (train, val) for column in ("sha256", "mos")]
    description = {
        "data": corpus.info.title,
        "labels": corpus.info.labels,
        "data_fingerprint": fingerprint(content),
    }
    return Task(len(train.clips), train_clip, validate, description)
