"""A profile's lineage, as reports/<profile>/lineage.json keeps it."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import networkx

from earmark.core.errors import EarmarkError
from earmark.core.files import require_format, write_json

FORMAT_VERSION = 1


def record_path(profile: str) -> Path:
    return Path("reports", profile, "lineage.json")


@dataclass(frozen=True)
class Record:
    profile: str
    libraries: dict[str, str]
    recorded_on: dict[str, Any]
    """Python and the codec libraries where this record was made."""
    stages: dict[str, dict[str, Any]]
    code: dict[str, dict[str, str]]
    """For each version that a stage names, the MD5 of each source file."""

    @cached_property
    def graph(self) -> Any:
        """An edge leads from a stage to one that it needs."""
        return networkx.DiGraph({name: stage["needs"] for name, stage in self.stages.items()})

    def upstream(self, names: list[str]) -> list[str]:
        """These stages, then all that they need."""
        needed = set().union(*(networkx.descendants(self.graph, name) for name in names))
        return [*names, *sorted(needed - set(names))]

    def save(self) -> None:
        write_json(record_path(self.profile), {"format_version": FORMAT_VERSION} | asdict(self))

    @classmethod
    def load(cls, profile: str) -> Self | None:
        if not (path := record_path(profile)).exists():
            return None
        try:
            content = json.loads(path.read_bytes())
            require_format(path, content.pop("format_version"), FORMAT_VERSION)
            return cls(**content)
        except (ValueError, LookupError, TypeError) as error:
            raise EarmarkError(f"{path} is not a lineage record: {error}") from None
