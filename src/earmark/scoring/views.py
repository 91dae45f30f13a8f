"""The files that let a person see and hear the damage: Audacity label tracks, and pages."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from earmark.core.errors import EarmarkError
from earmark.core.files import write_text
from earmark.inference.findings import Findings
from earmark.scoring.output import require_replaceable
from earmark.scoring.sources import Source, describe
from earmark.scoring.tasks import Heard, Row

_OUR_PAGE = re.compile(r'<!doctype html>.*<main id="earmark-locate">', re.DOTALL)


@dataclass(frozen=True)
class Views:
    """Each folder repeats the tree of the audio under `root`, so that no two names collide."""

    labels: Path | None
    pages: Path | None
    root: Path

    @classmethod
    def of(cls, labels: Path | None, pages: Path | None, sources: Sequence[Source]) -> Self:
        parents = {_place(source).parent for source in sources} if labels or pages else set()
        return cls(labels, pages, Path(os.path.commonpath(parents or ["."])))

    def write(self, heard: Heard, findings: Findings, provenance: Row) -> None:
        if self.labels:
            path = self._target(self.labels, heard, "labels.txt")
            lines = [
                f"{span.start:.6f}\t{span.end:.6f}\t{span.title} ({span.confidence:.2f})\n"
                for span in findings.spans()
            ]
            # Tracks get corrected by hand, and then still look like ours.
            if path.is_file() and path.read_text("utf-8", "replace") not in ("", "".join(lines)):
                raise EarmarkError(f"{path} holds other labels: move it, or choose another folder")
            write_text(path, "".join(lines))
        if self.pages:
            from earmark.reporting.timeline import write_timeline

            path = self._target(self.pages, heard, "html")
            require_replaceable(path, _OUR_PAGE, "page")
            title = describe(heard.source, heard.channel)
            original = heard.source if isinstance(heard.source, Path) else None
            write_timeline(path, title, heard.waveform, findings, provenance, original)

    def _target(self, folder: Path, heard: Heard, suffix: str) -> Path:
        channel = "" if heard.channel is None else f".channel{heard.channel}"
        return folder / f"{_place(heard.source).relative_to(self.root)}{channel}.{suffix}"


def _place(source: Source) -> Path:
    return Path(os.path.abspath(str(source)))
