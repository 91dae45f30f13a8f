"""One clip's page: a player over its spectrogram, damaged spans and frame-level MOS."""

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import soundfile
from numpy.typing import NDArray

from earmark.audio.frames import FRAME_SAMPLES
from earmark.audio.spool import Audio
from earmark.audio.units import SAMPLE_RATE, Waveform, to_pcm16
from earmark.inference.findings import Findings
from earmark.reporting.pages import data_url, spectrogram_url, write_page

_STRIP_FRAMES = 125
"""20 s to a line of the page."""
_EMBEDDED_SECONDS = 600
"""About 15 MB of page. A longer file is played from where it lies."""


def write_timeline(
    path: Path,
    title: str,
    waveform: Audio,
    findings: Findings,
    models: Mapping[str, str],
    original: Path | None,
) -> None:
    seconds = len(waveform) / SAMPLE_RATE
    linked = original if seconds > _EMBEDDED_SECONDS else None
    firsts = range(0, len(findings.probability), _STRIP_FRAMES)
    write_page(
        "timeline.html",
        path,
        name=_printable(title),
        models={key: _printable(value) for key, value in models.items()},
        seconds=seconds,
        audio=_link(linked, path) if linked else _flac_url(waveform[:]),
        linked=bool(linked),
        threshold=findings.threshold,
        has_mos=findings.mos is not None,
        has_classes=bool(findings.classes),
        spans=findings.spans(),
        strip_seconds=min(seconds, _STRIP_FRAMES * FRAME_SAMPLES / SAMPLE_RATE),
        strips=[_strip(waveform, findings, first) for first in firsts],
    )


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _link(file: Path, page: Path) -> str:
    return quote(os.fsencode(os.path.relpath(file.resolve(), page.parent.resolve())))


def _flac_url(waveform: Waveform) -> str:
    """Lossless, so that the listener hears no damage but the clip's own."""
    file = io.BytesIO()
    soundfile.write(file, to_pcm16(waveform), SAMPLE_RATE, format="FLAC")
    return data_url(file.getvalue(), "audio/flac")


def _strip(waveform: Audio, findings: Findings, first: int) -> dict[str, Any]:
    frames = slice(first, first + _STRIP_FRAMES)
    edges = findings.edges[first : frames.stop + 1]
    mos = findings.mos
    return {
        "start": edges[0],
        "end": edges[-1],
        "spectrogram": spectrogram_url(
            waveform[first * FRAME_SAMPLES : frames.stop * FRAME_SAMPLES]
        ),
        "probability": _steps(edges, findings.probability[frames]),
        "mos": None if mos is None else _steps(edges, (mos[frames].clip(1, 5) - 1) / 4),
    }


def _steps(edges: NDArray[Any], heights: NDArray[Any]) -> str:
    """An SVG polyline's points, in seconds and in a height of 1, level across each frame."""
    points = zip(np.repeat(edges, 2)[1:-1], np.repeat(1 - heights, 2), strict=True)
    return " ".join(f"{x:.2f},{y:.3f}" for x, y in points)
