"""DNSMOS scores of a clip: as Microsoft's script gives them, or from all of the clip."""

from collections.abc import Sequence

import numpy as np
import torch

from earmark.audio.loading import AudioError
from earmark.audio.spool import Audio
from earmark.audio.units import SAMPLE_RATE
from earmark.core.progress import note
from earmark.inference.threads import torch_threads
from earmark.models.p835 import windows
from earmark.models.p835.calibration import calibrate
from earmark.models.p835.scorer import WindowScorer
from earmark.models.p835.weights import load_p808, load_p835, weights_sha256

WHOLE_SCORES = {"mos": "OVRL", "sig": "SIG", "bak": "BAK", "p808": "P808_MOS"}
_LARGEST_SAMPLE = 1e15
"""Not far beyond this, a frame's power overflows float32."""


class Dnsmos:
    """Microsoft's P.835 and P.808 models, for 16 kHz mono clips, on the CPU."""

    def __init__(self, personalized: bool = False, reduced_precision: bool = False) -> None:
        if reduced_precision and torch.backends.cpu.get_cpu_capability() != "AVX512":
            note("note: this processor lacks AVX-512, so scores are computed in float32")
            reduced_precision = False
        self.personalized = personalized
        self.weights_sha256 = weights_sha256(personalized)
        self._scorer = WindowScorer(load_p835(personalized), load_p808(), reduced_precision)

    def official(self, waveform: Audio, threads: int = 1) -> dict[str, float]:
        """The columns of dnsmos_local.py, from its windows: it skips some, and the clip's end."""
        clip = _prepared(waveform)
        hops = windows.official_hops(len(clip))
        return {
            "len_in_sec": len(waveform) / SAMPLE_RATE,
            "sr": SAMPLE_RATE,
            "num_hops": hops,
            **self._mean_scores(clip, windows.official_starts(hops), len(waveform), threads),
        }

    def whole(self, waveform: Audio, threads: int = 1) -> dict[str, float]:
        """`mos` (OVRL), `sig`, `bak` and `p808`, from windows that leave no sample out."""
        clip = _prepared(waveform)
        starts = windows.covering_starts(len(clip), len(waveform))
        scores = self._mean_scores(clip, starts, len(waveform), threads)
        return {name: scores[column] for name, column in WHOLE_SCORES.items()}

    def _mean_scores(
        self, clip: Audio, starts: Sequence[int], period: int, threads: int
    ) -> dict[str, float]:
        with torch_threads(1):
            sig, bak, ovrl, p808 = self._scorer(clip, starts, period, threads).T
        raw = {"OVRL": ovrl, "SIG": sig, "BAK": bak}
        scores = {
            **{f"{name}_raw": values for name, values in raw.items()},
            **{name: calibrate(name, values, self.personalized) for name, values in raw.items()},
            "P808_MOS": p808,
        }
        return {name: float(values.mean()) for name, values in scores.items()}


def _prepared(waveform: Audio) -> Audio:
    if not len(waveform):
        raise AudioError("empty: it has no samples")
    if not np.abs([float(waveform.min()), float(waveform.max())]).max() < _LARGEST_SAMPLE:
        raise AudioError("holds NaN, infinite or impossibly large samples")
    return waveform if len(waveform) >= windows.WINDOW else windows.double_to_fill(waveform[:])
