"""A set in forms that other tools read."""

import gzip
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from earmark.audio.saving import save_audio
from earmark.audio.units import SAMPLE_RATE, to_pcm16
from earmark.core.errors import EarmarkError
from earmark.core.progress import track
from earmark.synthesis.storage import StoredSet

_HUB_SPLITS = {"train": "train", "val": "validation", "test": "test"}


def _rows(stored: StoredSet) -> Iterator[Any]:
    return track(stored.manifest.itertuples(), "Exporting", len(stored))


def _seconds(row: Any) -> list[list[float]]:
    return [(span / SAMPLE_RATE).tolist() for span in row.spans]


def _json_lines(records: Iterable[dict[str, Any]]) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def _wav(stored: StoredSet, folder: Path) -> None:
    """`<id>.wav`, an Audacity label track `<id>.txt`, and `<id>.frames.txt`."""
    for row in _rows(stored):
        save_audio(folder / f"{row.id}.wav", to_pcm16(stored.audio(row.Index)))
        track_lines = [f"{a:.6f}\t{b:.6f}\t{row.distortion}\n" for a, b in _seconds(row)]
        (folder / f"{row.id}.txt").write_text("".join(track_lines), encoding="utf-8")
        (folder / f"{row.id}.frames.txt").write_text("".join(f"{x}\n" for x in row.labels))


def _lhotse(stored: StoredSet, folder: Path) -> None:
    """FLAC files, and for each split its recordings and one supervision per span."""
    (folder / "audio").mkdir()
    manifests: dict[str, list[dict[str, Any]]] = {}
    for row in _rows(stored):
        path = Path("audio", f"{row.id}.flac")
        (folder / path).write_bytes(stored.flac(row.Index))
        manifests.setdefault(f"recordings_{row.split}", []).append(
            {
                "id": row.id,
                "sources": [
                    {"type": "file", "channels": [0], "source": str(folder.resolve() / path)}
                ],
                "sampling_rate": SAMPLE_RATE,
                "num_samples": row.num_samples,
                "duration": row.num_samples / SAMPLE_RATE,
                "channel_ids": [0],
            }
        )
        manifests.setdefault(f"supervisions_{row.split}", []).extend(
            {
                "id": f"{row.id}-{number}",
                "recording_id": row.id,
                "start": start,
                "duration": round(end - start, 7),
                "channel": 0,
                "speaker": row.speaker,
                "custom": {"distortion": row.distortion},
            }
            for number, (start, end) in enumerate(_seconds(row))
        )
    for name, records in manifests.items():
        (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress(_json_lines(records), mtime=0))


def _hugging_face(stored: StoredSet, folder: Path) -> None:
    """An audio folder: a folder per split, with its FLAC files and `metadata.parquet`."""
    columns = ["id", "speaker", "distortion", "full", "num_samples", "spans", "labels"]
    table = stored.manifest[columns].assign(file_name=stored.manifest["id"] + ".flac")
    # One schema for all splits: inferred, it would differ for a split that has no spans.
    schema = pa.Schema.from_pandas(table, preserve_index=False)
    schema = schema.set(schema.get_field_index("file_name"), pa.field("file_name", pa.string()))
    for split, rows in table.groupby(stored.manifest["split"]):
        (folder / _HUB_SPLITS[split]).mkdir()
        rows.to_parquet(
            folder / _HUB_SPLITS[split] / "metadata.parquet", index=False, schema=schema
        )
    for row in _rows(stored):
        (folder / _HUB_SPLITS[row.split] / f"{row.id}.flac").write_bytes(stored.flac(row.Index))


FORMATS: dict[str, Callable[[StoredSet, Path], None]] = {
    "wav": _wav,
    "lhotse": _lhotse,
    "huggingface": _hugging_face,
}


def export(stored: StoredSet, form: str, folder: Path) -> None:
    """Write to `folder`, which must be new or empty. A failed export leaves it empty."""
    if folder.exists() and any(folder.iterdir()):
        raise EarmarkError(f"{folder} holds other files; choose a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        FORMATS[form](stored, folder)
    except BaseException:
        for path in folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise
