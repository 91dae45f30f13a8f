"""What a rehearsal is made of. No model is trained here."""

import contextlib
import re
import shutil
from pathlib import Path

import pytest

from earmark.core.schema import parse, read_yaml
from earmark.corpora.downloads.fetching import Fetcher
from earmark.corpora.downloads.sources import SOURCES, Download
from earmark.corpora.reading import Declared
from earmark.rehearsal import archives
from earmark.rehearsal.running import prepare
from earmark.training.runs import LocalizerRun, MosRun

ROOT = Path(__file__).parents[2]
PAPER = read_yaml(ROOT / "pipeline/profiles/paper.yaml")
pytestmark = pytest.mark.xdist_group("stand_ins")


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rehearsal")
    shutil.copytree(ROOT / SOURCES, folder / SOURCES)
    with contextlib.chdir(folder), archives.serving() as server, pytest.MonkeyPatch.context() as m:
        m.setenv("no_proxy", "127.0.0.1")
        prepare(PAPER, 2, f"http://127.0.0.1:{server.server_port}")
        texts = "".join(path.read_text() for path in (Path("params.yaml"), *SOURCES.iterdir()))
        assert set(re.findall(r"https?://([^:/]+)", texts)) == {"127.0.0.1"}
        params = read_yaml(Path("params.yaml"))
        for name, entry in params["downloads"].items():
            Fetcher(name, parse(Download, entry)).fetch()
    return folder, params


@pytest.fixture
def params(prepared, monkeypatch):
    monkeypatch.chdir(prepared[0])
    return prepared[1]


def test_each_reader_finds_the_splits_that_the_profile_uses_and_claims_no_listeners(params):
    trained = {run["corpus"] for run in PAPER["runs"].values()}
    tested = {test for table in PAPER["table_contents"].values() for test in table.get("tests", {})}
    for name, entry in params["corpora"].items():
        corpus = Declared.parse(entry, name).list_clips()
        wanted = {"train", "val"} if name in trained else set()
        assert wanted | ({"test"} if name in tested else set()) <= set(
            corpus.clips.get("split", [])
        )
        assert corpus.info.title.endswith("(stand-in)")
        assert corpus.info.labels != "listeners" and not corpus.info.credit


def test_every_encoder_is_a_folder_and_every_run_is_short(params):
    runs = [parse(MosRun, run).resolve("mos", "") for run in params["runs"].values()]
    runs.append(parse(LocalizerRun, params["localizers"]["bam"]).resolve("localizers", ""))
    encoders = {run.config.encoder.name for run in runs if hasattr(run.config, "encoder")}
    assert len(encoders) == 3 and all(Path(name, "config.json").is_file() for name in encoders)
    assert {(run.recipe.epochs, run.recipe.epoch_updates or 1) for run in runs} == {(1, 1)}


def test_the_runs_and_the_order_of_each_tables_rows_are_the_profiles(params):
    assert list(params["runs"]) == list(PAPER["runs"])
    assert str(params["table_contents"]) == str(PAPER["table_contents"])
    assert params["runs"]["layer_7"]["network"]["layers"] == 7
    assert params["runs"]["pro_bvcc"]["seed"] == [2, 3]


def test_a_folder_with_other_content_is_left_alone(earmark, tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    status, output = earmark("rehearse", tmp_path)
    assert status == 1 and "neither empty nor a rehearsal" in output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
