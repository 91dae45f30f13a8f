import shutil
from pathlib import Path

import pytest

from earmark.core.workspace import Workspace

ROOT = Path(__file__).parents[2]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """One in which no stage has run."""
    (tmp_path / "pipeline").mkdir()
    for name in ("published.yaml", "tables.yaml"):
        shutil.copy(ROOT / "pipeline" / name, tmp_path / "pipeline")
    monkeypatch.chdir(tmp_path)
    made = Workspace()
    made.params = {"profile": "toy", "tables": []} | {
        section: {} for section in ("sets", "generated", "localizers", "diagnosers", "runs")
    }
    return made
