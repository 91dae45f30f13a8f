"""The one way that a trained model is run on a clip."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from earmark.audio.frames import FRAME_SAMPLES, frame_count
from earmark.audio.units import to_samples
from earmark.inference.windows import Clip, collate, covering_spans, crop_span
from earmark.models.shared.base import Batch, Model, Outputs
from earmark.models.shared.hardware import best_device
from earmark.models.shared.recipe import Window

type Prediction = dict[str, NDArray[Any]]
_CONTEXT = 10 * FRAME_SAMPLES


class Engine:
    """Each window runs alone, so a clip's result never depends on which others are scored."""

    def __init__(self, model: Model) -> None:
        self.device = best_device()
        self.model = model.to(self.device)

    def predict(self, clip: Clip, window: Window) -> Prediction:
        """Over several windows, per-frame outputs are joined and the rest averaged by duration."""
        outputs = self._run(self.model, clip, window, lambda name: name.startswith("frame_"))
        return outputs | self.model.pooled(outputs)

    def frozen_frames(self, clip: Clip) -> Prediction:
        whole = Window(seconds=20, anchor="all", pad="zeros")
        return self._run(self.model.frozen_frames, clip, whole, lambda name: True)

    @torch.inference_mode()
    def _run(
        self,
        network: Callable[[Batch], Outputs],
        clip: Clip,
        window: Window,
        is_per_frame: Callable[[str], bool],
    ) -> Prediction:
        if self.model.training:
            self.model.eval()
        size, total = to_samples(window.seconds), len(clip.audio)
        # Frames at a cut need to hear past it; a clip's score must count each sample once.
        context = min(_CONTEXT, size // 4 // FRAME_SAMPLES * FRAME_SAMPLES) * self.model.localizes
        if window.anchor == "all":
            spans = covering_spans(total, size if total <= size else size - 2 * context)
        else:
            spans, context = [crop_span(clip, window)], 0

        parts: dict[str, list[NDArray[Any]]] = {}
        for start, end in spans:
            heard = max(start - context, 0), min(end + context, total)
            unpadded = window.anchor == "all" and window.pad == "zeros"
            length = heard[1] - heard[0] if unpadded else size
            outputs = network(collate([clip], [heard], length, window.pad, self.device))
            first = (start - heard[0]) // FRAME_SAMPLES
            for name, output in outputs.items():
                value = (
                    (output[0].float() if output.is_floating_point() else output[0]).cpu().numpy()
                )
                kept = (
                    value[first : first + frame_count(end - start)] if is_per_frame(name) else value
                )
                parts.setdefault(name, []).append(kept.copy())
        durations = [end - start for start, end in spans]
        return {
            name: np.concatenate(values) if is_per_frame(name) else np.average(values, 0, durations)
            for name, values in parts.items()
        }
