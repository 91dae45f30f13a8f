"""Where the stages read their settings and put what they make."""

from functools import cached_property
from pathlib import Path
from typing import Any

from earmark.core.schema import read_yaml

PARAMS = Path("params.yaml")
WORK = Path(".work")
"""Unfinished work and caches. It is outside DVC's outputs, which DVC deletes before each run."""
CHECKPOINT = "model.safetensors"
"""In a run's folder."""
NONE = "none"
"""DVC has no optional dependency, so a setting that names nothing names this placeholder."""


class Workspace:
    @cached_property
    def params(self) -> dict[str, Any]:
        return read_yaml(PARAMS)

    def data(self, *parts: str) -> Path:
        return Path("data", self.params["profile"], *parts)

    def reports(self, *parts: str) -> Path:
        return Path("reports", self.params["profile"], *parts)
