"""From an entry under `corpora` to its reader."""

from dataclasses import dataclass
from types import ModuleType
from typing import Any, Self

from earmark.core.errors import EarmarkError
from earmark.core.registry import member
from earmark.core.schema import parse, unknown
from earmark.corpora.listing import ReaderSettings
from earmark.corpora.manifest import COLUMNS, Corpus, CorpusInfo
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
        info: CorpusInfo = self.reader.describe(self.settings)
        if not self.settings.stand_in:
            return info
        return info.model_copy(
            update={
                "title": f"{info.title} (stand-in)",
                "labels": "none" if info.labels == "none" else "invented",
                "credit": "",
            }
        )

    def list_clips(self) -> Corpus:
        listed: Corpus = self.reader.list_clips(self.settings)
        needed = ["id", "path", *["split", "mos"] * (listed.info.labels != "none")]
        faults = [f"no column '{name}'" for name in needed if name not in listed.clips]
        faults += [
            f"the {unknown('column', name, COLUMNS.names)}"
            for name in listed.clips.columns.difference(COLUMNS.names)
        ]
        if faults:
            raise EarmarkError(f"the reader {self.settings.reader} gives {', and '.join(faults)}")
        return Corpus(self.describe(), listed.clips) if self.settings.stand_in else listed

    def read(self) -> Corpus:
        listed = self.list_clips()
        return scan(listed.info, listed.clips)
