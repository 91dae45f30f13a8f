"""A set on disk: its description, plan, shards of FLAC files and manifest."""

import io
import json
import tarfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import soundfile

from earmark.audio.units import SAMPLE_RATE, Waveform, to_pcm16
from earmark.core.errors import EarmarkError
from earmark.core.files import atomic, require_format

FORMAT_VERSION = 1
DESCRIPTION = "set.json"
PLAN = "plan.parquet"
MANIFEST = "manifest.parquet"
SHARDS = "shards"


def encode(waveform: Waveform) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, to_pcm16(waveform), SAMPLE_RATE, format="FLAC")
    return file.getvalue()


def write_shard(path: Path, members: Iterable[tuple[str, bytes]]) -> None:
    """A plain tar of `<id>.flac`, with no dates or owners, so equal audio gives equal bytes."""
    with atomic(path) as partial, tarfile.open(partial, "w") as shard:
        for utterance_id, flac in members:
            member = tarfile.TarInfo(f"{utterance_id}.flac")
            member.size = len(flac)
            shard.addfile(member, io.BytesIO(flac))


def index_shard(path: Path) -> list[tuple[int, int]]:
    """Each member's offset and size in bytes."""
    with tarfile.open(path) as shard:
        return [(member.offset_data, member.size) for member in shard]


def read_description(folder: Path) -> dict[str, Any]:
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        version = description["format_version"]
    except OSError, ValueError, LookupError, TypeError:
        raise EarmarkError(f"{folder} is not a set: it has no readable {DESCRIPTION}") from None
    require_format(folder, version, FORMAT_VERSION)
    return description


class StoredSet:
    """A finished set, or one split of it. Utterances are numbered as the manifest's rows are."""

    def __init__(self, folder: Path | str, split: str | None = None) -> None:
        self.folder = Path(folder)
        self.description = read_description(self.folder)
        if not (self.folder / MANIFEST).exists():
            raise EarmarkError(f"{folder} is unfinished: run the command that began it again")
        filters = [("split", "==", split)] if split else None
        self.manifest = pd.read_parquet(self.folder / MANIFEST, filters=filters)
        if self.manifest.empty:
            raise EarmarkError(f"{folder} has no '{split}' utterances")

    def __len__(self) -> int:
        return len(self.manifest)

    @cached_property
    def _locations(self) -> list[list[Any]]:
        return self.manifest[["shard", "byte_offset", "byte_size"]].to_numpy().tolist()

    def flac(self, index: int) -> bytes:
        shard, offset, size = self._locations[index]
        with (self.folder / shard).open("rb") as file:
            file.seek(offset)
            flac = file.read(size)
        if len(flac) < size:
            raise EarmarkError(f"{self.folder / shard} is cut short")
        return flac

    def audio(self, index: int, start: int = 0, stop: int | None = None) -> Waveform:
        return soundfile.read(
            io.BytesIO(self.flac(index)), start=start, stop=stop, dtype="float32"
        )[0]
