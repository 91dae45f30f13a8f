import hashlib
import json
import os
import platform
import shutil
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile

from earmark.lineage.paths import portable
from earmark.lineage.terms import terms_of
from earmark.synthesis.storage import StoredSet
from tests.graph import edit

pytestmark = pytest.mark.xdist_group("graph")
METRIC = "reports/toy/metrics/guided/proxy.test.json"


@pytest.fixture
def traced(workspace, earmark):
    def run(*arguments, form="json"):
        status, printed = earmark("lineage", *arguments, "--format", form)
        assert status == 0, printed
        assert str(workspace.parent) not in printed
        return printed if form == "tree" else json.loads(printed)

    return run


def test_a_metric_is_traced_alike_before_and_after_the_profile_is_switched(built, traced):
    found = traced(METRIC)
    assert set(found["stages"]) == {
        "evaluate@guided", "predict@guided", "held_out@proxy", "train@guided", "proxy@proxy",
        "train_localizer@base", "render@plain", "plan@plain", "corpus@mine", "generate@noise",
        "check", "fetch_localizer_encoder@base", "fetch_voices@noise", "fetch_encoder@guided",
    }  # fmt: skip
    training, source = found["stages"]["train@guided"], "src/earmark/training/loop.py"
    assert training["params"]["runs.guided"]["training"]["epochs"] == 2
    assert (
        found["code"][training["code"]][source]
        == hashlib.md5(Path(source).read_bytes()).hexdigest()
    )
    assert training["origins"][0]["training_data"] == "untraced"
    (machine,) = training["hardware"]
    assert machine["cores"] == os.cpu_count() and platform.node() not in machine.values()
    (teacher,) = found["stages"]["proxy@proxy"]["origins"]
    assert teacher["revision"] == f"visqol-python {version('visqol-python')}"
    assert found["libraries"]["torch"] == version("torch")
    assert found["recorded_on"]["codecs"]["libsndfile"] == soundfile.__libsndfile_version__
    assert found["terms"]["none stated"] == ["encoder (not stated)"]
    assert set(found["terms"]["untraced training data"]) == {"encoder", "ViSQOL"}
    assert str(built.parent) not in Path("reports/toy/lineage.json").read_text()

    edit(Path("params.yaml"), "profile: toy", "profile: other")
    shutil.rmtree("data")
    Path("dvc.lock").unlink()
    assert traced(METRIC) == found | {"read_from": "reports/toy/lineage.json"}
    assert "train_localizer@base" in traced("reports/toy/tables/damos_8", form="tree")


def test_hardware_is_the_trainers_and_not_the_readers(traced, monkeypatch):
    cores = os.cpu_count()
    monkeypatch.setattr(os, "cpu_count", lambda: cores + 1)
    assert traced("base")["stages"]["train_localizer@base"]["hardware"][0]["cores"] == cores


def test_a_model_is_found_by_its_hash_and_by_a_copy(traced):
    copy = Path(shutil.copy("data/toy/models/guided/model.safetensors", "../copy.safetensors"))
    for target in (copy.resolve(), hashlib.sha256(copy.read_bytes()).hexdigest()[:12]):
        assert traced(target)["made_by"] == ["train@guided"]


def test_an_utterances_trace_is_enough_to_find_its_speech_and_noise(traced, earmark):
    stored = StoredSet("data/toy/sets/plain")
    rows = stored.manifest.query("distortion == 'B3' and source_samples > num_samples")
    found = traced(f"plain:{rows['id'].iloc[0]}")["utterance"]
    speech, noise = found["files"][:2]
    source = soundfile.read(
        Path("my speech", speech["path"]), found["num_samples"], found["offset"]
    )[0]
    undamaged = np.ones(len(source), bool)
    for span in found["spans"]:
        undamaged[span["start"] : span["end"]] = False
    difference = stored.audio(rows.index[0]) - source * 10 ** (found["gain_db"] / 20)
    assert np.abs(difference[undamaged]).max() < 1e-4 < np.abs(difference).max()
    assert Path("data/toy/corpora/noise", noise["path"]).exists()
    shutil.copytree(stored.folder, "elsewhere")
    assert str(found["offset"]) in traced(f"elsewhere:{found['id']}", form="tree")
    status, printed = earmark("lineage", "plain:nobody")
    assert status == 1 and "no utterance 'nobody'" in printed


def test_a_speaker_reaches_models_only_from_outside_the_test_split(traced, earmark):
    rows = pd.read_parquet("data/toy/sets/plain/manifest.parquet")
    for split, models in (("train", 4), ("test", 0)):
        speaker = rows.query("split == @split")["speaker"].mode()[0]
        held = traced(speaker, "--forward")
        assert held["utterances"]["plain"] == {
            split: rows.query("speaker == @speaker")["id"].tolist()
        }
        assert len(held["models"]) == models
        assert "reports/toy/tables/damos_8" in held["figures"]
    source = rows["source"][0]
    (ids,) = traced(f"my speech/{source}", "--forward")["utterances"]["plain"].values()
    assert ids == rows.query("source == @source")["id"].tolist()
    shutil.rmtree("data/toy/plans")
    assert "plan.parquet is absent" in earmark("lineage", speaker, "--forward")[1]


def test_prov_leads_from_a_metric_to_the_speech(traced):
    import networkx
    from prov.graph import prov_to_graph
    from prov.model import ProvDocument

    graph = prov_to_graph(ProvDocument.deserialize(content=json.dumps(traced(METRIC, form="prov"))))
    nodes = {str(node.label): node for node in graph}
    for source in ("my speech", "held_out@proxy"):
        assert networkx.has_path(graph, nodes["reports/toy/metrics/guided"], nodes[source])


@pytest.mark.filterwarnings("ignore")
def test_mlcroissant_validates_a_set_and_reads_its_rows(traced):
    import mlcroissant

    path = Path("data/toy/sets/plain/croissant.json").resolve()
    path.write_text(json.dumps(traced("plain", form="croissant")))
    read = pd.DataFrame(mlcroissant.Dataset(path).records("utterances"))
    rows = pd.read_parquet(path.with_name("manifest.parquet"))
    assert read["utterances/offset"].tolist() == rows["offset"].tolist()
    assert list(read["utterances/labels"][3]) == rows["labels"][3].tolist()


@pytest.mark.parametrize(
    ("licence", "terms"),
    [
        ("CC0", []),
        ("cc0-1.0", []),
        ("cc-by-nc-4.0", ["non-commercial", "attribution"]),
        ("CC BY-NC-SA 4.0", ["non-commercial", "share-alike", "attribution"]),
        ("labels MIT; audio none stated", ["attribution", "none stated"]),
        ("audio not for redistribution or commercial use", ["non-commercial", "no redistribution"]),
        ("ask our lawyers", ["other terms: read the licence"]),
    ],
)
def test_terms_are_read_from_a_licence(licence, terms):
    assert terms_of(licence) == terms


def test_no_path_outside_the_workspace_is_kept():
    given = {"/home/ann/speech": ["../../ann/noise", r"C:\Users\ann\rooms", "data/toy"]}
    assert portable(given) == {
        "(outside)/speech": ["(outside)/noise", "(outside)/rooms", "data/toy"]
    }
