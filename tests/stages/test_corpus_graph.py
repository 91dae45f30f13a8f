"""Downloads, a user's corpus and a remote, through the real dvc.yaml."""

import json
import shutil

import pytest

from earmark.core.schema import read_yaml
from earmark.corpora.manifest import Corpus
from earmark.synthesis.priors import DEFAULTS
from tests.corpora.server import serving, zipped
from tests.graph import ROOT, run
from tests.signals import babble, write

pytestmark = pytest.mark.xdist_group("corpus_graph")
SET = {"noise": "none", "rooms": "none", "count": 10, "priors": {"crop_seconds": 3, "only": ["B1"]}}
PARAMS = {
    "profile": "toy",
    "downloads": {"free": {"source": "free"}, "unused": {"source": "unused"}},
    "corpora": {
        name: {
            "reader": "folder",
            "path": f"downloads/{name}",
            "licence": "CC0",
            "restricted": False,
        }
        for name in ("free", "unused")
    },
    "own_corpora": {"mine": {"audio": "my audio", "ratings": "ratings.csv"}},
    "sets": {"open": SET | {"speech": "free"}, "closed": SET | {"speech": "mine"}},
    "evaluation": {"corpora": ["mine"]},
    "published": {},
    "tables": [],
    "table_contents": {},
    "priors": read_yaml(DEFAULTS),
    **{
        key: {}
        for key in (
            "generated",
            "augmented",
            "proxy_rated",
            "splitting",
            "localizers",
            "diagnosers",
            "runs",
        )
    },
}


def contents(folder):
    return {path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus_graph") / "workspace"
    for name in ("src", "pipeline/plugins"):
        shutil.copytree(ROOT / name, folder / name)
    for name in (".dvc", "pipeline/sources"):
        (folder / name).mkdir()
    for name in ("dvc.yaml", "requirements.lock", ".gitignore", ".dvcignore", ".dvc/config"):
        shutil.copy(ROOT / name, folder / name)
    shutil.copy(ROOT / "pipeline/tables.yaml", folder / "pipeline")
    with (folder / ".dvc/config").open("a") as config:
        config.write("['remote \"store\"']\n    url = ../../store\n")
    (folder / "params.yaml").write_text(json.dumps(PARAMS))
    (folder / "ratings.csv").write_text("file,mos\n0,1\n1,2\n2,3\n")
    members = {}
    for number in range(3):
        write(folder / f"my audio/{number}.flac", babble(3, number))
        members[f"{number}.flac"] = write(
            folder.parent / "x.flac", babble(3, 9 + number)
        ).read_bytes()
    run(folder, "git", "init")
    with serving() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        for name in PARAMS["downloads"]:
            server.files[name] = zipped(members)
            source = {"folder": name, "archives": {"a.zip": {"urls": [f"{server.url}/{name}"]}}}
            (folder / f"pipeline/sources/{name}.yaml").write_text(json.dumps(source))
        run(folder, "dvc", "repro", "share_set", "held_out")
    return folder, server.requests


def test_only_what_the_targets_need_is_downloaded(built):
    assert built[1] == [("free", 0)]


def test_a_push_sends_open_audio_and_no_restricted_audio(built):
    folder, _ = built
    run(folder, "dvc", "push", "--remote", "store")
    pushed = contents(folder.parent / "store")
    cards = {
        name: (folder / f"reports/toy/cards/{name}.html").read_bytes() for name in PARAMS["sets"]
    }
    shards = {name: contents(folder / f"data/toy/sets/{name}/shards") for name in PARAMS["sets"]}
    with_audio = {content for content in pushed if b"fLaC" in content or b"audio/flac" in content}
    assert shards["closed"] and with_audio == shards["open"] | {cards["open"]}

    for name in (".dvc/cache", "data/toy/sets/open"):
        shutil.rmtree(folder / name)
    run(folder, "dvc", "pull", "--remote", "store", "render@open")
    assert contents(folder / "data/toy/sets/open/shards") == shards["open"]


def test_an_edited_rating_or_clip_reruns_the_corpus(built):
    folder, _ = built
    (folder / "ratings.csv").write_text("file,mos\n0,5\n1,2\n2,3\n")
    write(folder / "my audio/1.flac", babble(1))
    status = json.loads(run(folder, "dvc", "status", "--json", "own_corpus@mine"))
    changed = status["own_corpus@mine"][0]["changed deps"]
    assert (changed["ratings.csv"], changed["my audio"]) == ("modified", "modified")
    run(folder, "dvc", "repro", "--single-item", "own_corpus@mine")
    clips = Corpus.load(folder / "data/toy/corpora/mine").clips
    assert (clips["mos"][0], clips["num_samples"][1]) == (5, 16_000)


def test_no_output_that_is_made_from_audio_and_holds_audio_is_pushed_unasked():
    stages = read_yaml(ROOT / "dvc.yaml")["stages"]
    for name in ("augment", "proxy", "render", "card"):
        (output,) = stages[name]["do"]["outs"]
        assert list(output.values()) == [{"push": False}], name
