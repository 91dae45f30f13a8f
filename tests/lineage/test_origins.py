import json
import shutil
from importlib.metadata import metadata, version
from pathlib import Path

import pandas as pd
import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file

from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.lineage import outside
from earmark.lineage.origins import origins
from earmark.lineage.runs import Run
from earmark.lineage.terms import inherited
from earmark.models.shared.encoders import EncoderConfig, build_encoder
from tests.encoders import save_wavlm
from tests.graph import ROOT

COMMIT = "0123456789" * 4


@pytest.fixture(autouse=True)
def empty_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "pipeline/sources", "pipeline/sources")


def of(command, settings=None, inputs=None, output="models", libraries=None):
    run = Run(
        f"python -m earmark.stages {command}",
        {f"section.{command.split()[1]}": settings or {}},
        inputs or {},
        {f"data/toy/{output}/x": ""},
    )
    return list(origins(run, libraries or {}))


def save_header(config):
    Path("data/toy/models/x").mkdir(parents=True, exist_ok=True)
    header = {"earmark": json.dumps({"model": {"config": config}})}
    save_file({}, "data/toy/models/x/model.safetensors", header)


def test_a_hub_encoder_keeps_its_commit_and_its_cards_licence(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    cached = tmp_path / "hub/models--someone--encoder"
    snapshot = Path(save_wavlm(cached / "snapshots" / COMMIT))
    (snapshot / "README.md").write_text("---\nlicense: cc-by-nc-4.0\n---\n")
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(COMMIT)
    config = build_encoder(EncoderConfig(name="someone/encoder")).config
    shutil.rmtree(cached)
    save_header({"encoder": config.model_dump()})
    (found,) = of("train x")
    assert (found["revision"], found["training_data"]) == (COMMIT, "untraced")
    assert inherited([found])["non-commercial"] == ["someone/encoder (cc-by-nc-4.0)"]

    save_header({"encoder": {"name": "a/b", "revision": "main", "pretrained": {"card": {}}}})
    (found,) = of("train x")
    assert found["revision"] == "main (not pinned)" and "not fetched" in found["licence"]


def test_microsofts_weights_are_traced_in_a_model_in_a_table_and_by_name(earmark):
    save_header({"start_from": "microsoft"})
    named = json.loads(earmark("lineage", "dnsmos-p835", "--json")[1])["origins"]
    assert of("train x") == of("link data/toy/models/dnsmos-p835 y") == named
    assert named[0]["revision"] == f"speechmos {version('speechmos')}"


def test_adopted_weights_have_their_hash_and_licence():
    save_header({})
    settings = {"path": "./theirs.safetensors", "trained_on": "BVCC", "licence": "MIT"}
    (found,) = of("adopt x", settings, {"theirs.safetensors": "abc"})
    assert (found["revision"], found["licence"]) == ("md5 abc", "MIT")


def test_a_teacher_is_declared_for_one_stage_and_pinned_as_the_workspace_recorded(monkeypatch):
    monkeypatch.setitem(outside.TEACHERS, "proxy@x", [outside.DISTILL_MOS, outside.VISQOL])
    found = of("proxy x", libraries={"distillmos": "0.1", "visqol-python": "0.2"})
    assert [one["revision"] for one in found] == ["distillmos 0.1", "visqol-python 0.2"]
    (other,) = of("proxy y")
    assert other["licence"] == metadata("visqol-python")["License-Expression"]


def test_voices_downloads_and_corpora_have_their_addresses():
    info = CorpusInfo(title="", folder="", licence="mit")
    Corpus(info, pd.DataFrame({"id": ["a"]})).save(Path("data/toy/corpora/x"))
    spoken = {"generator": "speech", "count": 3, "voices": {"v": 1}, "revision": COMMIT}
    _, voice = of("generate x", spoken, output="corpora")
    assert (voice["kind"], voice["revision"], voice["licence"]) == ("voice", COMMIT, "mit")
    (download,) = of("download x", {"source": "dns_responses"})
    (corpus,) = of("corpus x", {"reader": "dns", "part": "responses"}, output="corpora")
    assert corpus["published_at"] == download["published_at"]
    assert (
        download["published_at"][0].split()[0]
        in Path("pipeline/sources/dns_responses.yaml").read_text()
    )
