"""Both networks' raw scores for many windows of a clip, in bounded memory."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from math import lcm

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from earmark.audio.spool import Audio
from earmark.models.p835.fast_layers import for_inference
from earmark.models.p835.networks import FRAME_HOP, FRAMES_PER_HOP, FRAMES_PER_WINDOW, P808, P835
from earmark.models.p835.sharing import Overlapping
from earmark.models.p835.windows import HOP, WINDOW, consecutive_runs

_WINDOWS_PER_RUN = 100
"""Each run repeats 8 s of the one before, and holds about 1.5 MB for each of its windows."""
_MOST_THREADS = 2
"""Each takes 200 MB, and a third would take the process past 1.5 GB."""


class WindowScorer:
    """Gives what the networks give for each window alone, from their weights as they are now."""

    def __init__(self, p835: P835, p808: P808, reduced_precision: bool = False) -> None:
        self._p835, self._p808 = p835, p808
        self._p835_body = for_inference(p835.body, reduced_precision)
        self._p808_body = for_inference(p808.body, reduced_precision)

    def __call__(
        self, clip: Audio, starts: Sequence[int], period: int, threads: int = 1
    ) -> NDArray[np.float64]:
        """Windows x (SIG, BAK, OVRL, P.808), uncalibrated, and the same for any `threads`.

        `clip` repeats after `period` samples: its own length, unless it was doubled.
        """
        runs = list(consecutive_runs(starts, _WINDOWS_PER_RUN))
        threads = min(threads, len(runs), _MOST_THREADS)
        with ThreadPoolExecutor(threads) as pool:
            apply = pool.map if threads > 1 else map
            return np.concatenate(list(apply(partial(self._run, clip, period), runs)))

    @torch.inference_mode()
    def _run(self, clip: Audio, period: int, run: slice) -> NDArray[np.float64]:
        samples = torch.from_numpy(clip[run].astype(np.float32))
        outputs = [self._run_p835(samples, period), self._run_p808(samples)]
        return np.array(torch.cat(outputs, 1).tolist())

    def _run_p835(self, samples: Tensor, period: int) -> Tensor:
        features = self._p835.features(samples[None])
        no_rims = features.new_empty((len(samples) - WINDOW) // HOP + 1, 1, 0, features.shape[3])
        period_frames = lcm(period, FRAME_HOP) // FRAME_HOP
        return Overlapping(features, no_rims, period_frames).scores(self._p835_body)

    def _run_p808(self, samples: Tensor) -> Tensor:
        """Features are relative to a window's peak, so windows share work while it is the same."""
        heard = samples[:-FRAME_HOP]
        shared = self._p808.decibels(heard[None])
        # A window's first and last frames reach into its padding.
        windows = heard.unfold(0, WINDOW - FRAME_HOP, HOP)
        ends = torch.cat([windows[:, : 2 * FRAME_HOP], windows[:, -2 * FRAME_HOP :]], 1)
        rims = self._p808.decibels(ends)[:, :, [0, -1]]
        inner = shared.amax(3).flatten().unfold(0, FRAMES_PER_WINDOW, FRAMES_PER_HOP)[:, 1:-1]
        peaks = torch.maximum(inner.amax(1), rims.amax((1, 2, 3))).tolist()

        scores = []
        for peak, group in groupby(range(len(peaks)), peaks.__getitem__):
            indices = list(group)
            start, last = indices[0] * FRAMES_PER_HOP, indices[-1] * FRAMES_PER_HOP
            rows = shared[:, :, start : last + FRAMES_PER_WINDOW]
            maps = Overlapping(P808.features(rows, peak), P808.features(rims[indices], peak))
            scores.append(maps.scores(self._p808_body))
        return torch.cat(scores)
