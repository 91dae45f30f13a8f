"""Whatever results a profile has so far. They are read by name, since removed runs leave files."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from earmark.core.workspace import Workspace
from earmark.synthesis.storage import MANIFEST, StoredSet


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else None


def read_rows(path: Path) -> pd.DataFrame | None:
    if not path.exists():
        return None
    return pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)


class Results:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.params = workspace, workspace.params
        self.pending: list[str] = []
        """The stages whose results are absent."""
        self.sets = {}
        for name in self.params["sets"]:
            if workspace.data("sets", name, MANIFEST).exists():
                self.sets[name] = StoredSet(workspace.data("sets", name))
            else:
                self.pending.append(f"render@{name}")
        self.localizers = self.params["localizers"] | self.params["diagnosers"]
        self.localized = {
            (name, test): found
            for kind in ("localizer", "diagnoser")
            for name in self.params[f"{kind}s"]
            for test in self.params["sets"]
            if (found := self._results(f"{name}.{test}", f"evaluate_{kind}@{name}-{test}"))
        }
        self.runs = {
            name: found
            for name in self.params["runs"]
            if (found := self._results(name, f"evaluate@{name}"))
        }
        self.tables = {
            name: found
            for name in self.params["tables"]
            if (found := self._read(workspace.data("tables", name, "page.json"), f"table@{name}"))
        }

    def _read(self, path: Path, stage: str) -> Any:
        if not path.exists():
            self.pending.append(stage)
        return read_json(path)

    def _results(self, name: str, stage: str) -> Any:
        return self._read(self.workspace.reports("results", f"{name}.json"), stage)

    def test_frames(self, localizer: str, test: str) -> pd.DataFrame | None:
        rows = read_rows(self.workspace.data("predictions", f"{localizer}.{test}.parquet"))
        return None if rows is None else rows[rows["split"] == "test"]

    def curves(self, name: str) -> pd.DataFrame | None:
        return read_rows(self.workspace.reports("curves", f"{name}.csv"))
