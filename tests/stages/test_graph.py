"""The whole graph at toy size, from a user's folder of speech to the report."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from earmark.analysis.settings import DEFINITIONS
from earmark.core.schema import merge, read_yaml
from earmark.core.spreadsheet import as_text
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus
from earmark.lineage.metric_checks import table_values
from earmark.lineage.runs import Run
from earmark.stages import evaluate, predict, report, table, train
from tests.graph import edit, run

pytestmark = pytest.mark.xdist_group("graph")


@pytest.fixture
def workspace(built):
    """Each test leaves the settings and the code as it found them."""
    files = [built / "params.yaml", *built.glob("src/**/*.py"), *built.glob("pipeline/**/*.py")]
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
        assert found["lcc"] == pytest.approx(rows["predicted_mos"].corr(rows["mos"]), abs=6e-4)
        assert found["mse"] == pytest.approx(
            ((rows["predicted_mos"] - rows["mos"]) ** 2).mean(), abs=6e-4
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
        ("reporting/figures.py", {"table@damos_8", "report"}),
        ("training/rating.py", {"train@contrastive", "train@guided"}),
        ("corpora/readers/tcd_voip.py", set()),
    ],
)
def test_an_edit_to_the_code_makes_only_its_stages_stale(workspace, file, stale):
    with (workspace / "src/earmark" / file).open("a") as source:
        source.write("# edited\n")
    assert set(json.loads(run(workspace, "dvc", "status", "--json"))) == stale | {"lineage"}


def test_editing_one_model_and_adding_a_users_reruns_no_other(workspace):
    edit(workspace / "src/earmark/models/mos/dnsmos_c.py", "Equation 6.", "Eq. 6.")
    mine = '  mine: {model: "my_model.py:MyModel", corpus: proxy, localizer: none}'
    edit(workspace / "params.yaml", "runs:\n", f"runs:\n{mine}\n")
    edit(workspace / "pipeline/plugins/my_model.py", "hidden: int = 64", "hidden: int = 32")
    edit(workspace / "pipeline/plugins/hum.py", "(50, 60)", "(50, 61)")
    run(workspace, "dvc", "repro", "check")
    stale = json.loads(run(workspace, "dvc", "status", "--json"))
    assert {name for name in stale if name.startswith(("plan", "proxy"))} == {"plan@hum"}
    assert {name for name in stale if name.startswith("train")} == {
        "train@contrastive",
        "train@mine",
    }


def test_every_model_joins_every_kind_of_table(built, tmp_path, monkeypatch):
    """The stages run in this process, which spares each the seconds that importing torch takes."""
    for name in ("data", "reports", "pipeline", "encoder"):
        shutil.copytree(built / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    workspace = Workspace()
    workspace.params = params = merge(
        read_yaml(built / "params.yaml"), read_yaml(Path(__file__).with_name("toy_tables.yaml"))
    )
    proxy = Corpus.load(workspace.data("corpora", "proxy"))
    clips = proxy.clips
    for name, columns in (
        ("p835", {"sig": clips["mos"] ** 0.5, "bak": 6 - clips["mos"]}),
        ("classes", {"mos": None, "split": "test", "degradation": clips["system"].str[0]}),
    ):
        Corpus(proxy.info, clips.assign(**columns)).save(workspace.data("corpora", name))
    for name, entry in list(params["runs"].items())[2:]:
        train.run(workspace, name)
        predict.run(workspace, name, entry["corpus"])
        evaluate.run(workspace, name)
    for name in params["tables"]:
        table.run(workspace, name)
    report.run(workspace)

    values = {
        name: pd.read_csv(f"reports/toy/tables/{name}/values.csv") for name in params["tables"]
    }
    mse = values["damos_2"].query("measure == 'MSE' and level == 'utterance'").set_index("row")
    for name, label in params["table_contents"]["damos_2"]["rows"].items():
        rows = pd.read_parquet(f"data/toy/predictions/{name}/clips.parquet").query(
            "split == 'test'"
        )
        each_seed = ((rows["predicted_mos"] - rows["mos"]) ** 2).groupby(rows["seed"]).mean()
        assert mse.loc[as_text(label), "value"] == pytest.approx(each_seed.mean(), abs=1e-3)
    assert mse.loc["'=<mine>", "seeds"] == 2
    for name in ("damos_figure_2", "dnsmos_c_4", "p835"):
        made = Run(f"python -m earmark.stages table {name}", read_yaml(DEFINITIONS), {}, {})
        assert {finding.verdict for finding in table_values(workspace, made)} == {"ok"}, name
    assert values["damos_1"]["count"].sum() == 40
    assert values["damos_figure_2"]["value"].sum() == pytest.approx(1, abs=1e-3)
    assert set(values["dnsmos_c_4"]["measure"]) == {"R", "LCC", "15-NN accuracy", "NMI", "ARI"}
    assert {"SIG LCC", "BAK LCC", "OVRL LCC"} <= set(values["p835"]["measure"])
    page = Path("reports/toy/report.html").read_text()
    assert "ratings are private" in page and "&lt;mine&gt;" in page and "<mine>" not in page
    assert "was trained or selected on 36 of classes" in page


def test_each_mask_gives_its_own_predictions(workspace):
    rows = pd.read_parquet(workspace / "data/toy/tables/damos_8/clips.parquet")
    by_mask = rows.pivot(index="id", columns="row", values="predicted_mos")
    own = pd.read_parquet(workspace / "data/toy/predictions/guided/clips.parquet").set_index("id")
    assert (by_mask["DAMOS, predicted mask"] == own["predicted_mos"][by_mask.index]).all()
    assert (by_mask["DAMOS, zero mask"] != by_mask["DAMOS, one mask"]).all()


def test_any_two_runs_can_be_compared(workspace, earmark, monkeypatch):
    monkeypatch.chdir(workspace)
    status, printed = earmark("compare", "guided", "contrastive")
    mse = [
        json.loads(Path(f"reports/toy/metrics/{name}/proxy.val.json").read_text())["mse"]
        for name in ("guided", "contrastive")
    ]
    found = re.search(r"proxy\.val \| MSE \| (\S+)", printed)[1]
    assert status == 0 and float(found) == pytest.approx(mse[0] - mse[1], abs=2e-3)


@pytest.mark.slow
def test_snakemake_reruns_one_model_and_what_follows_it_after_a_new_learning_rate(workspace):
    before = read_yaml(workspace / "dvc.lock")["stages"]
    edit(workspace / "params.yaml", "learning_rate: 0.001", "learning_rate: 0.002")
    run(workspace, "snakemake", "--cores", "1")
    after = read_yaml(workspace / "dvc.lock")["stages"]
    own = {f"{stage}@contrastive" for stage in ("train", "predict", "evaluate")}
    assert {name for name in after if after[name] != before[name]} == own | {
        "check",
        "report",
        "lineage",
    }
    assert json.loads(run(workspace, "dvc", "status", "--json")) == {}


@pytest.mark.slow
def test_snakemake_from_nothing_records_what_dvc_repro_does(built, tmp_path):
    by_dvc, fresh = built.with_name("untouched"), tmp_path / "workspace"
    shutil.copytree(by_dvc, fresh)
    for name in ("data", "reports", ".work", ".dvc/cache"):
        shutil.rmtree(fresh / name)
    (fresh / "dvc.lock").unlink()
    run(fresh, "snakemake", "--cores", "3")
    assert read_yaml(fresh / "dvc.lock") == read_yaml(by_dvc / "dvc.lock")


def test_a_misspelt_parameter_stops_the_run_before_any_other_stage(workspace):
    edit(workspace / "params.yaml", "model: damos", "model: damoss")
    printed = run(workspace, "dvc", "repro", status=1)
    assert "runs.guided.model: unknown name 'damoss' (did you mean 'damos'?)" in printed
    assert re.findall("Running stage '(.*)'", printed) == ["check"] and "Traceback" not in printed
