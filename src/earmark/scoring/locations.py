"""Where each file is damaged: a row for each span, frame or file."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from earmark.audio.frames import frame_labels, runs
from earmark.audio.spool import Audio
from earmark.audio.units import to_samples
from earmark.audio.vad import Vad
from earmark.core.errors import EarmarkError
from earmark.core.shipped import NAME
from earmark.inference.findings import Findings
from earmark.scoring.choices import Choice, load_trained
from earmark.scoring.tasks import DECIMALS, Heard, Row, Task, on_scale, require_finite
from earmark.scoring.views import Views

if TYPE_CHECKING:
    from earmark.inference.whole import WholeClips

type Unit = Literal["span", "frame", "file"]
_VAD_SAMPLES = to_samples(600)
"""Speech is judged against the loudest moment of each stretch of this length."""
_COLUMNS = {
    "span": ["start", "end", "distortion", "confidence"],
    "frame": ["frame", "probability", "distorted", "start"],
    "file": ["status", "seconds", "speech_seconds", "damaged_seconds", "damaged_share", "spans"],
}
_CLASS_COLUMNS = {"span": ["description"], "frame": ["distortion"], "file": []}
_ON_A_CALL = "frame_call_probability"


def choose_unit(frames: bool, per_file: bool) -> Unit:
    if frames and per_file:
        raise EarmarkError("choose a row per frame or a row per file, not both")
    return "frame" if frames else "file" if per_file else "span"


@dataclass(frozen=True)
class Locate(Task):
    model: Choice
    mos_model: Choice | None
    unit: Unit
    threshold: float
    views: Views
    call: bool = False
    """Whether the codec and band of a healthy call are normal."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.threshold <= 1:
            raise EarmarkError(f"the threshold must be from 0 to 1, and is {self.threshold}")

    def columns(self) -> list[str]:
        localizer, rater = self._localizer(), self._rater()
        classes = _CLASS_COLUMNS[self.unit] if localizer.classes else []
        shows_mos = self.unit == "frame" or localizer is rater or self.mos_model
        mos = ["mos", "mos_raw"] if rater and shows_mos else []
        named = ["mos_model", "mos_weights_sha256"] if mos and self.mos_model else []
        return self.framed([*_COLUMNS[self.unit], *classes, *mos, *named])

    @property
    def suits_threads(self) -> bool:
        return self.model.name == NAME and not (
            self.mos_model or self.views.pages or self.views.labels
        )

    def provenance(self) -> Row:
        cells = {"model": self.model.name, "weights_sha256": self.model.sha256}
        if self.mos_model:
            cells |= {"mos_model": self.mos_model.name, "mos_weights_sha256": self.mos_model.sha256}
        return cells

    def rows(self, heard: Heard, threads: int) -> list[Row]:
        waveform, localizer, rater = heard.waveform, self._localizer(), self._rater()
        found = rated = localizer(waveform, threads)
        require_finite(probability := found[_ON_A_CALL if self.call else "frame_probability"])
        if rater:
            rated = found if rater is localizer else rater(waveform, threads)
            require_finite(rated["frame_mos"])
        findings = Findings(
            len(waveform),
            probability,
            self.threshold,
            rated.get("frame_mos"),
            found.get("frame_class"),
            localizer.classes,
        )
        self.views.write(heard, findings, self.provenance())
        if self.unit == "file":
            mos = on_scale("mos", float(rated["mos"])) if "mos" in rated else {}
            return [_file_row(findings, waveform) | mos]
        return _frame_rows(findings) if self.unit == "frame" else _span_rows(findings)

    def failure(self, reason: str) -> list[Row]:
        return [{"status": "error", "error": reason}]

    def _localizer(self) -> WholeClips:
        if not (found := self.model.file and load_trained(self.model)[0].localizer):
            raise EarmarkError(
                f"{self.model.name} cannot locate damage: give a localizer, or a DAMOS checkpoint "
                "that holds one"
            )
        if self.call and _ON_A_CALL not in found.dimensions:
            raise EarmarkError(
                f"{self.model.name} cannot accept a call as normal: the default model can, and "
                "another must be trained on a set whose priors name that channel"
            )
        return found

    def _rater(self) -> WholeClips | None:
        """The source of frame-level MOS. DAMOS is slow, so it runs only if asked for."""
        if not self.mos_model:
            if "frame_mos" in self._localizer().dimensions:
                return self._localizer()
            if self.unit != "frame" and not self.views.pages:
                return None
        choice = self.mos_model or self.model
        network = load_trained(choice)[0] if choice.file else None
        if network and "frame_mos" in network.dimensions:
            return network
        if self.mos_model:
            raise EarmarkError(
                f"{choice.name} gives no frame-level MOS; the default model and DAMOS do"
            )
        return None


def _span_rows(findings: Findings) -> list[Row]:
    return [
        {
            "start": span.start,
            "end": span.end,
            "distortion": span.code,
            "confidence": round(span.confidence, DECIMALS),
            "description": span.title,
            **({} if span.mos is None else on_scale("mos", span.mos)),
        }
        for span in findings.spans()
    ]


def _frame_rows(findings: Findings) -> list[Row]:
    starts, distorted = findings.edges.tolist(), findings.distorted
    codes: list[str | None] = [None] * len(distorted)
    for (first, end), span in zip(runs(distorted), findings.spans(), strict=True):
        codes[first:end] = [span.code] * (end - first)
    return [
        {
            "frame": frame,
            "probability": round(probability, DECIMALS),
            "distorted": int(distorted[frame]),
            "start": starts[frame],
            "distortion": codes[frame],
            **({} if findings.mos is None else on_scale("mos", float(findings.mos[frame]))),
        }
        for frame, probability in enumerate(findings.probability.tolist())
    ]


def _file_row(findings: Findings, waveform: Audio) -> Row:
    durations, distorted = np.diff(findings.edges), findings.distorted
    starts = range(0, len(waveform), _VAD_SAMPLES)
    speech_regions = [
        (start + a, start + b)
        for start in starts
        for a, b in Vad().regions(waveform[start : start + _VAD_SAMPLES])
    ]
    # Damage counts as speech, since a dropout is silent to a detector of energy.
    active = distorted | frame_labels(speech_regions, len(waveform)).astype(bool)
    speech, damaged = float(durations[active].sum()), float(durations[distorted].sum())
    return {
        "status": "damaged" if damaged else "clean" if speech else "no speech",
        "seconds": float(findings.edges[-1]),
        "speech_seconds": round(speech, DECIMALS),
        "damaged_seconds": round(damaged, DECIMALS),
        "damaged_share": round(damaged / speech, DECIMALS) if speech else None,
        "spans": len(findings.spans()),
    }
