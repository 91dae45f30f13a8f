"""Checksums: the published one or, where there is none, the first that was seen."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from earmark.core.errors import EarmarkError
from earmark.core.files import require_format, write_json
from earmark.core.progress import note
from earmark.corpora.downloads.sources import Archive

FIRST_SEEN = Path("pipeline/first_seen")
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Ledger:
    """A file of checksums, by the name of the archive."""

    path: Path

    def read(self) -> dict[str, str]:
        if not self.path.exists():
            return {}
        try:
            content = json.loads(self.path.read_bytes())
            require_format(self.path, content["format_version"], FORMAT_VERSION)
            return dict(content["checksums"])
        except (ValueError, LookupError, TypeError) as error:
            raise EarmarkError(f"{self.path} is not a file of checksums: {error}") from None

    def add(self, checksums: dict[str, str]) -> None:
        write_json(
            self.path, {"format_version": FORMAT_VERSION, "checksums": self.read() | checksums}
        )


def verify(file: Path, name: str, archive: Archive, first_seen: Ledger) -> str:
    """The checksum of `file`, if it is the one that the archive `name` should have."""
    expected = archive.checksum or first_seen.read().get(name)
    algorithm = expected.partition(":")[0] if expected else "sha256"
    with file.open("rb") as content:
        found = f"{algorithm}:{hashlib.file_digest(content, algorithm).hexdigest()}"
    if expected in (None, found):
        return found
    if archive.checksum:
        raise EarmarkError(f"its checksum is {found}, and the published one is {expected}")
    change = f"{name} has changed: its checksum is {found}, and it was {expected} when first seen"
    if not archive.may_change:
        raise EarmarkError(f"{change}. To accept the change, remove it from {first_seen.path}")
    note(f"warning: {change}")
    return found
