"""From an entry under `corpora` to its reader."""

from dataclasses import dataclass
from types import ModuleType
from typing import Any, Self

from earmark.core.registry import member
from earmark.core.schema import parse
from earmark.corpora.listing import ReaderSettings
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.scanning import scan


@dataclass(frozen=True)
class Declared:
    reader: ModuleType
    settings: ReaderSettings

    @classmethod
    def parse(cls, entry: dict[str, Any], key: str) -> Self:
        reader = member("earmark.corpora.readers", entry.get("reader", ""), f"{key}.reader")
        return cls(reader, parse(reader.Settings, entry, key))

    def describe(self) -> CorpusInfo:
        return self.reader.describe(self.settings)

    def list_clips(self) -> Corpus:
        return self.reader.list_clips(self.settings)

    def read(self) -> Corpus:
        listed = self.list_clips()
        return scan(listed.info, listed.clips)
