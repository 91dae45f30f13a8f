"""A checkpoint's outputs on a corpus, in its paper's window. Many tables share them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from earmark.analysis.cells import Cell
from earmark.analysis.operations import operations_per_second
from earmark.analysis.settings import MICROSOFT, PUBLISHED
from earmark.audio.loading import load_audio
from earmark.core.errors import EarmarkError
from earmark.core.files import atomic, file_sha256, fingerprint, source_fingerprint
from earmark.core.memory import keep_freed_memory
from earmark.core.progress import track
from earmark.core.threads import pinned_threads
from earmark.core.workspace import WORK, Workspace
from earmark.corpora.manifest import Corpus
from earmark.inference.engine import Engine, Prediction
from earmark.inference.threads import torch_threads
from earmark.models.shared.checkpoints import Checkpoint, read_header
from earmark.training.clips import cached_clips

# As files, since the modules that are imported differ among the stages that share predictions.
_CODE = (
    "analysis/operations.py", "analysis/predicting.py", "audio", "inference", "models/p835",
    "models/shared", "training/clips.py",
)  # fmt: skip


def _stacked(clips: Iterable[dict[str, Any]], corpus: Corpus) -> Prediction:
    rows = pd.DataFrame(track(clips, f"Scoring {corpus.info.title}", len(corpus.clips)))
    kept = [name for name in rows if not name.startswith("frame_")]
    return {name: np.stack(rows[name].tolist()).astype(np.float32) for name in kept}


@dataclass
class Predictor:
    path: Path
    libraries: Path
    threads: int

    @cached_property
    def header(self) -> dict[str, Any]:
        return read_header(self.path)

    @cached_property
    def _identity(self) -> list[str]:
        code = source_fingerprint(*(Path(__file__).parents[1] / place for place in _CODE))
        return [file_sha256(self.path), file_sha256(self.libraries), code]

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.load(self.path)

    def __call__(self, corpus: Corpus, mask: str = "predicted") -> Prediction:
        def predict() -> Prediction:
            return _stacked(self._clips(corpus, mask), corpus)

        return self._kept(predict, corpus.clips["sha256"].tolist(), mask)

    def operations_per_second(self) -> int:
        def count() -> Prediction:
            return {"count": np.array(operations_per_second(self.checkpoint))}

        return int(self._kept(count, "operations")["count"])

    def _kept(self, compute: Callable[[], dict[str, Any]], *inputs: object) -> Prediction:
        """The checkpoint is loaded only for what no stage has computed yet."""
        kept = WORK / "predictions" / f"{fingerprint(self._identity, self.threads, inputs)}.npz"
        if not kept.exists():
            keep_freed_memory(huge_blocks=True)
            with torch_threads(self.threads):
                outputs = compute()
            with atomic(kept) as partial, partial.open("wb") as file:
                np.savez(file, **outputs)
        with np.load(kept) as arrays:
            return dict(arrays)

    def _clips(self, corpus: Corpus, mask: str) -> Iterable[dict[str, Any]]:
        model, recipe = self.checkpoint.model, self.checkpoint.recipe
        if getattr(model.config, "film", False):
            model.force_mask(mask)  # type: ignore[operator]
        elif mask != "predicted":
            raise EarmarkError(f"{self.path} has no mask to replace: it is no DAMOS with FiLM")
        engine, clip = (
            Engine(model),
            cached_clips(corpus, model, recipe.mixed_precision, WORK / "cache"),
        )
        return (engine.predict(clip(row), recipe.window) for row in range(len(corpus.clips)))


class MicrosoftPredictor(Predictor):
    """The published P.835 model, with the windows of its own script."""

    @cached_property
    def header(self) -> dict[str, Any]:
        training = {"corpus": PUBLISHED, "data": "Microsoft's private ratings", "seed": 0}
        return {"training": training | {"labels": "listeners"}}

    def _clips(self, corpus: Corpus, mask: str) -> Iterable[dict[str, Any]]:
        from earmark.inference.dnsmos import Dnsmos

        model = Dnsmos()
        for path in corpus.paths():
            scores = model.official(load_audio(path))
            yield {"mos": scores["OVRL"], "sig": scores["SIG"], "bak": scores["BAK"]}


def seeds_of(workspace: Workspace, run: str) -> list[Predictor]:
    folder, libraries = workspace.data("models", run), workspace.data("libraries.json")
    threads = pinned_threads(workspace.params)
    if run == MICROSOFT:
        return [MicrosoftPredictor(folder, libraries, threads)]
    seeds = [Predictor(path, libraries, threads) for path in folder.glob("*.safetensors")]
    return sorted(seeds, key=lambda predictor: predictor.header["training"]["seed"])


def predict_cells(
    row: str, seeds: list[Predictor], tests: dict[str, Corpus], mask: str = "predicted"
) -> list[Cell]:
    """One seed's model is in memory at a time."""
    trained_on = seeds[0].header["training"]["corpus"]
    cells = [Cell(row, trained_on, name, corpus.clips, {}) for name, corpus in tests.items()]
    for predictor in seeds:
        for cell in cells:
            cell.outputs[predictor.header["training"]["seed"]] = predictor(tests[cell.test], mask)
        vars(predictor).pop("checkpoint", None)
    return cells
