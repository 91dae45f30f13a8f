"""The whole graph at toy size, from a user's folder of speech to the report."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from earmark.cli.profile import profile_text
from earmark.core.schema import read_yaml
from tests.encoders import save_wavlm

pytestmark = pytest.mark.xdist_group("graph")
ROOT = Path(__file__).parents[2]


def run(workspace, *command, status=0):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    scratch = {
        "DVC_SITE_CACHE_DIR": str(workspace.parent / "dvc"),
        "XDG_CACHE_HOME": str(workspace.parent),
    }
    environment = os.environ | scratch | {"PATH": path, "PYTHONPATH": str(workspace / "src")}
    done = subprocess.run(command, cwd=workspace, env=environment, capture_output=True, text=True)
    assert (done.returncode != 0) == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def built(tmp_path_factory, source_folders):
    folder = tmp_path_factory.mktemp("graph") / "workspace"
    for name in ("src", "pipeline"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / ".dvc").mkdir()
    for name in (
        "dvc.yaml",
        "Snakefile",
        "requirements.lock",
        ".gitignore",
        ".dvcignore",
        ".dvc/config",
    ):
        shutil.copy(ROOT / name, folder / name)
    shutil.copytree(source_folders / "speech", folder / "my speech")
    save_wavlm(folder / "encoder")
    (folder / "params.yaml").write_text(profile_text(Path(__file__).with_name("toy.yaml")))
    run(folder, "git", "init")
    run(folder, "dvc", "repro")
    return folder


@pytest.fixture
def workspace(built):
    """Each test leaves the settings and the code as it found them."""
    files = [built / "params.yaml", *built.glob("src/**/*.py")]
    before = {path: path.read_bytes() for path in files}
    yield built
    for path, content in before.items():
        if path.read_bytes() != content:
            path.write_bytes(content)


def test_a_second_run_does_nothing(workspace):
    assert json.loads(run(workspace, "dvc", "status", "--json")) == {}
    assert "Running stage" not in run(workspace, "dvc", "repro")


def test_metrics_are_those_of_the_stored_predictions(workspace):
    shown = json.loads(run(workspace, "dvc", "metrics", "show", "--json"))[""]["data"]
    for name in ("contrastive", "guided"):
        rows = pd.read_parquet(workspace / f"data/toy/predictions/{name}/clips.parquet").query(
            "split == 'test'"
        )
        found = shown[f"reports/toy/metrics/{name}/proxy.test.json"]["data"]
        assert found["lcc"] == pytest.approx(rows["predicted"].corr(rows["mos"]), abs=6e-4)
        assert found["mse"] == pytest.approx(
            ((rows["predicted"] - rows["mos"]) ** 2).mean(), abs=6e-4
        )


def test_every_localizer_is_reported_on_every_set_and_fine_tuning_helps(workspace):
    page = (workspace / "reports/toy/report.html").read_text()
    assert all(f"{a}, {b}, test" in page for a in ("base", "tuned") for b in ("plain", "hum"))
    assert "proxy" in page and not re.search(r"(src|href)=\"https?:", page)
    base, tuned = (
        json.loads((workspace / f"reports/toy/metrics/{name}.hum.val.json").read_text())
        for name in ("base", "tuned")
    )
    assert tuned["f1"] > max(base["f1"], 0.7)


@pytest.mark.parametrize(
    ("file", "stale"),
    [
        ("reporting/figures.py", {"report"}),
        ("models/mos/dnsmos_c.py", {"train@contrastive", "predict@contrastive"}),
        ("corpora/readers/tcd_voip.py", set()),
    ],
)
def test_an_edit_to_the_code_makes_only_its_stages_stale(workspace, file, stale):
    with (workspace / "src/earmark" / file).open("a") as source:
        source.write("# edited\n")
    assert set(json.loads(run(workspace, "dvc", "status", "--json"))) == stale


def test_snakemake_reruns_one_model_and_what_follows_it_after_a_new_learning_rate(workspace):
    before = read_yaml(workspace / "dvc.lock")["stages"]
    edit(workspace / "params.yaml", "learning_rate: 0.001", "learning_rate: 0.002")
    run(workspace, "snakemake", "--cores", "1")
    after = read_yaml(workspace / "dvc.lock")["stages"]
    own = {f"{stage}@contrastive" for stage in ("train", "predict", "evaluate")}
    assert {name for name in after if after[name] != before[name]} == own | {"check", "report"}
    assert json.loads(run(workspace, "dvc", "status", "--json")) == {}


def test_a_misspelt_parameter_stops_the_run_before_any_other_stage(workspace):
    edit(workspace / "params.yaml", "model: damos", "model: damoss")
    printed = run(workspace, "dvc", "repro", status=1)
    assert "runs.guided.model: unknown name 'damoss' (did you mean 'damos'?)" in printed
    assert re.findall("Running stage '(.*)'", printed) == ["check"] and "Traceback" not in printed
