"""Where a corpus is published, as pipeline/sources records it, and what params.yaml asks of it."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PositiveInt, StringConstraints, model_validator

from earmark.core.errors import EarmarkError
from earmark.core.schema import Schema, parse, read_yaml, unknown

SOURCES = Path("pipeline/sources")
DOWNLOADS = Path("downloads")
"""Each entry under `downloads` is unpacked into the folder of its name here."""

type FileName = Annotated[str, StringConstraints(pattern=r"^\w[^/\\]*$")]
type Url = Annotated[str, StringConstraints(pattern=r"^https?://")]
type Checksum = Annotated[
    str, StringConstraints(pattern=r"^(md5:[0-9a-f]{32}|sha256:[0-9a-f]{64})$")
]


class Archive(Schema):
    urls: list[Url] = []
    """Mirrors, tried in order."""
    checksum: Checksum | None = None
    """Without one, the first that is seen is recorded."""
    may_change: bool = False
    """The address follows a branch, so a change from the recorded checksum is only a warning."""
    size: PositiveInt | None = None
    """In bytes. Like `unpacked_size`, it is for planning disk space, and may be rounded."""
    unpacked_size: PositiveInt | None = None
    nested: list[FileName] = []
    """Archives inside this one, which are unpacked where they lie."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.checksum and self.may_change:
            raise ValueError("an archive with a checksum cannot change")
        return self


class Source(Schema):
    folder: FileName
    """The usual name of an unpacked copy, by which `earmark profile --corpora` finds one."""
    archives: dict[FileName, Archive] = Field(min_length=1)
    by_hand: str = ""
    """How a person gets the archives when no address serves them."""
    afterwards: str = ""
    """What a person must do once they are unpacked."""


class Download(Schema):
    """An entry under `downloads`."""

    source: FileName
    archives: list[str] | None = Field(None, min_length=1)
    """Those of the source's archives that are wanted. The default is all."""
    local: str | None = None
    """The archive, or a folder of archives under their published names, to use in their place."""

    def resolve(self, key: str) -> Source:
        """The source, with only the wanted archives."""
        known = {path.stem: path for path in sorted(SOURCES.glob("*.yaml"))}
        if self.source not in known:
            raise EarmarkError(f"{key}.source: {unknown('source', self.source, known)}")
        source = parse(Source, read_yaml(known[self.source]), str(known[self.source]))
        for name in self.archives or []:
            if name not in source.archives:
                raise EarmarkError(f"{key}.archives: {unknown('archive', name, source.archives)}")
        wanted = {name: source.archives[name] for name in self.archives or source.archives}
        return source.model_copy(update={"archives": wanted})


def download_of(path: str) -> str | None:
    """The name of the download in which a corpus's `path` lies."""
    parts = Path(path).parts
    return parts[1] if len(parts) > 1 and parts[0] == DOWNLOADS.name else None
