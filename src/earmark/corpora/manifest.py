"""The one table that describes any corpus."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from earmark.core.errors import EarmarkError
from earmark.core.files import atomic, require_format
from earmark.core.schema import Schema

FORMAT_VERSION = 1
MANIFEST = "manifest.parquet"
SPLITS = ("train", "val", "test")
MOS_SCALE = (1.0, 5.0)

COLUMNS = pa.schema(
    {
        "id": pa.string(),
        "path": pa.string(),  # Inside the corpus's folder, with forward slashes.
        "sha256": pa.string(),
        "audio_hash": pa.string(),  # Of the decoded samples, which another container keeps.
        "num_samples": pa.int64(),  # At 16 kHz.
        "group": pa.string(),  # The speaker, noise recording or room: what splits keep together.
        "split": pa.string(),
        "system": pa.string(),
        "degradation": pa.string(),  # Or the class, in a corpus that has classes and no ratings.
        "mos": pa.float64(),  # From 1 to 5. In a P.835 corpus it is OVRL.
        "mos_std": pa.float64(),
        "sig": pa.float64(),
        "bak": pa.float64(),
        "votes": pa.list_(pa.float64()),
        "listeners": pa.list_(pa.string()),
    }
)


class CorpusInfo(Schema):
    title: str
    """Says so when this is a subset or a re-encoded copy."""
    folder: str
    licence: str
    credit: str = ""
    labels: Literal["listeners", "proxy", "invented", "none"] = "none"
    restricted: bool = True
    """The audio may not be passed on."""
    split_origin: Literal["paper", "publisher", "ours", "user", "none"] = "none"
    """Whose split it is: a reproduced paper's, the corpus publisher's, earmark's or the user's."""
    split_note: str = ""
    scale: tuple[float, float] = MOS_SCALE
    """The worst and best rating as listeners gave them. The manifest holds them as 1 to 5."""
    left_out: dict[str, str] = {}
    """The reason for each file that could not be used."""
    in_two_splits: list[list[str]] = []
    """Each list has the ids of clips that hold the same audio and are not all in one split."""


@dataclass(frozen=True)
class Corpus:
    info: CorpusInfo
    clips: pd.DataFrame

    @property
    def folder(self) -> Path:
        return Path(self.info.folder)

    def paths(self) -> list[Path]:
        return [self.folder / path for path in self.clips["path"]]

    def with_info(self, **changes: object) -> Corpus:
        return Corpus(self.info.model_copy(update=changes), self.clips)

    def split(self, name: str) -> Corpus:
        clips = self.clips[self.clips["split"] == name].reset_index(drop=True)
        if clips.empty:
            raise EarmarkError(f"{self.info.title} has no '{name}' split")
        return Corpus(self.info, clips)

    def save(self, folder: Path) -> None:
        absent = {name: None for name in COLUMNS.names if name not in self.clips}
        table = pa.Table.from_pandas(self.clips.assign(**absent), COLUMNS, preserve_index=False)
        metadata = {"format_version": str(FORMAT_VERSION), "info": self.info.model_dump_json()}
        with atomic(folder / MANIFEST) as partial:
            pq.write_table(table.replace_schema_metadata(metadata), partial)

    @classmethod
    def load(cls, folder: Path) -> Corpus:
        table = pq.read_table(folder / MANIFEST)
        metadata = table.schema.metadata
        require_format(folder / MANIFEST, int(metadata[b"format_version"]), FORMAT_VERSION)
        return cls(CorpusInfo.model_validate_json(metadata[b"info"]), table.to_pandas())
