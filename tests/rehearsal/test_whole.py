"""The paper profile's whole graph. EARMARK_TEST_REHEARSAL may name a rehearsal to continue."""

import base64
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from earmark.core.schema import read_yaml
from earmark.core.workspace import Workspace
from earmark.reporting.published import read_literature
from earmark.reporting.results import Results
from earmark.reporting.scoreboard import Scoreboard

ROOT = Path(__file__).parents[2]
TABLES = read_yaml(ROOT / "pipeline/profiles/paper.yaml")["tables"]
REPORTS = Path("reports/rehearsal")
MARK = "Rehearsal on stand-in data"
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("whole_rehearsal")]


@pytest.fixture(scope="module")
def rehearsed(tmp_path_factory):
    folder = os.environ.get("EARMARK_TEST_REHEARSAL") or tmp_path_factory.mktemp("rehearsal")
    subprocess.run([Path(sys.executable).with_name("earmark"), "rehearse", folder], check=True)
    return folder


@pytest.fixture(autouse=True)
def _inside(rehearsed, monkeypatch):
    monkeypatch.chdir(rehearsed)


def stamped(page):
    """For each figure, whether it has the mark's red in its top lines."""
    for text in re.findall(r"data:image/png;base64,([^\"]+)", page.read_text()):
        top = np.asarray(Image.open(io.BytesIO(base64.b64decode(text))).convert("RGB"))[:22]
        yield ((top[..., 0] > 150) & (top[..., 1:] < 70).all(-1)).sum() > 200


@pytest.mark.parametrize("name", TABLES)
def test_each_table_comes_out_marked_in_every_form(name):
    folder, page = REPORTS / "tables" / name, REPORTS / "pages" / f"{name}.html"
    assert all(MARK in path.read_text() for path in (page, *folder.iterdir()))
    assert {path.suffix for path in folder.iterdir()} == {".csv", ".json", ".md", ".tex"}
    assert pd.read_csv(folder / "values.csv")["warning"].str.startswith(MARK).all()
    assert "Listeners' ratings" not in (folder / "table.md").read_text()
    assert "quoted, not trained" not in page.read_text()
    figures = list(stamped(page))
    assert all(figures) and bool(figures) == ("figure" in name or name == "dnsmos_c_4")


def test_the_report_is_whole_and_marked():
    page = REPORTS / "report.html"
    assert MARK in page.read_text() and MARK in (REPORTS / "cards/partial.html").read_text()
    assert not Results(Workspace()).pending and set(stamped(page)) == {True}


def test_no_figure_stands_beside_a_papers():
    lines = list(Scoreboard(Results(Workspace()), read_literature()).lines())
    assert {line["headline"].standing.label for line in lines} == {"rehearsal"}
    assert not any(match.ours for line in lines for match in line["matches"])


def test_each_published_figure_of_a_model_would_be_matched_but_for_the_stand_ins():
    literature = read_literature()
    scoreboard = Scoreboard(Results(Workspace()), literature)
    expected = (
        r"\(stand-in\)|regenerated|of the paper's 10 seeds|localizer's set: 60 utterances"
        r"|other \w+ settings: "
    )
    shortened = {"encoder.name", "epochs", "epoch_updates", "crop.seconds", "window.seconds"}
    ablated = {"layers", "film", "lqr", "modulation_bias"}
    for name in set(TABLES) - {"damos_1", "damos_7", "p835"}:  # P.835's test set is private.
        for row in scoreboard.results.tables[name]["rows"]:
            assert {*row["network"], *row["training"]} <= shortened | ablated
        for claim in literature.exhibits[name].claims():
            match = scoreboard.match(name, claim)
            assert match.ours and not match.stand_in, claim
            assert all(re.search(expected, reason) for reason in match.reasons), match.reasons


def test_nothing_is_stale_and_the_audit_passes(earmark):
    subprocess.run([sys.executable, "-m", "dvc", "status", "--quiet"], check=True)
    status, output = earmark("audit", "--sample", 5)
    assert status == 0, output
