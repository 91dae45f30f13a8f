"""A corpus's clips as a model takes them, each decoded and encoded only once."""

import hashlib
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import numpy as np
import torch

from earmark.audio.frames import frame_count
from earmark.audio.loading import load_audio
from earmark.core.files import code_fingerprint, fingerprint
from earmark.corpora.manifest import Corpus
from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.models.shared.base import FrozenPart, Model
from earmark.models.shared.hardware import autocast
from earmark.training.cache import Arrays, cached

_ENGINE_CODE = (
    __name__,
    "earmark.audio.frames",
    "earmark.audio.spectra",
    "earmark.inference.engine",
    "earmark.inference.windows",
    "earmark.models.shared.base",
)


def _identity(part: FrozenPart) -> str:
    """All that the part's frames depend on, and nothing of the model around it."""
    weights = hashlib.sha256()
    for tensor in part.state_dict().values():
        weights.update(tensor.cpu().contiguous().numpy().data)
    code = code_fingerprint(*_ENGINE_CODE, *part.code)
    libraries = version("torch"), version("transformers")
    threads = torch.get_num_threads()  # They decide the order of sums, and so the last bits.
    return fingerprint(part.config, weights.hexdigest(), code, libraries, threads)


def cached_clips(
    corpus: Corpus, model: Model, mixed_precision: bool, cache: Path
) -> Callable[[int], Clip]:
    """A row's number to its audio, with the frames of each frozen part of `model`.

    An entry of the cache holds exactly these rows, so pass one split at a time to share it.
    """
    paths, lengths = corpus.paths(), corpus.clips["num_samples"].tolist()
    audio_key = fingerprint(
        corpus.clips["sha256"].tolist(), code_fingerprint("earmark.audio.loading")
    )
    decoded = cached(
        cache / audio_key,
        lambda index: {"audio": load_audio(paths[index])},
        lengths,
        "Decoding",
        torch.get_num_threads(),
    )

    def frames_of(part: FrozenPart) -> Callable[[int], Arrays]:
        engine = Engine(part)

        def compute(index: int) -> Arrays:
            with autocast(engine.device, mixed_precision):
                frames = engine.frozen_frames(Clip(decoded(index)["audio"]))
            return {
                name: rows.astype(np.float16) if rows.dtype == np.float32 else rows
                for name, rows in frames.items()
            }

        key = fingerprint(audio_key, _identity(part), mixed_precision)
        return cached(cache / key, compute, list(map(frame_count, lengths)), part.title)

    parts = [frames_of(part) for part in model.frozen_parts()]
    return lambda index: Clip(
        decoded(index)["audio"],
        {name: rows for frames in parts for name, rows in frames(index).items()},
    )
