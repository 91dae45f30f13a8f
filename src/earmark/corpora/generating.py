"""What the generated corpora share."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from pydantic import Field

from earmark.audio.saving import save_audio
from earmark.audio.units import Waveform
from earmark.core.progress import track
from earmark.core.schema import Schema
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.scanning import scan


class GeneratorSettings(Schema):
    """What every entry under `generated` has. A generator's `Settings` may add to it."""

    generator: str
    count: int = Field(ge=3)
    seed: int = 0


def write_corpus(
    info: CorpusInfo, made: Iterable[tuple[str | None, Waveform]], count: int
) -> Corpus:
    """Store each (group, waveform) in the corpus's folder, and list them."""
    Path(info.folder, "audio").mkdir(parents=True, exist_ok=True)
    rows = []
    for number, (group, waveform) in enumerate(track(made, f"Making {info.title}", count)):
        path = f"audio/{number:05d}.flac"
        save_audio(Path(info.folder, path), 0.5 * waveform / abs(waveform).max())
        rows.append({"id": f"{number:05d}", "path": path, "group": group})
    return scan(info, pd.DataFrame(rows))
