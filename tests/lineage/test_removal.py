import hashlib
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from earmark.core.errors import EarmarkError
from earmark.core.schema import merge, read_yaml
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus
from earmark.lineage.forward import Subject
from earmark.lineage.runs import Pipeline, Run
from earmark.stages import augment
from earmark.stages.params import check
from earmark.synthesis.settings import declared_set
from tests.graph import edit, run

pytestmark = pytest.mark.xdist_group("graph")


def excluding(**names):
    workspace = Workspace()
    workspace.params = merge(read_yaml(Path("params.yaml")), {"splitting": {"exclude": names}})
    return workspace


def splits(workspace, section="sets", name="plain"):
    pools = declared_set(workspace, section, name).sources.pools
    return {file.path: split for split, pool in pools.items() for file in pool.speech}


def test_an_exclusion_moves_nobody_else(workspace):
    before = splits(excluding())
    # Nine speakers are left, too few to be split by speaker if they had been all.
    gone = sorted({path.split("/")[0] for path, split in before.items() if split == "train"})
    names = [*gone[:3], f"{gone[3]}/0.flac"]
    kept = {p: s for p, s in before.items() if p not in names and p.split("/")[0] not in names}
    assert len(kept) == len(before) - 7
    assert splits(excluding(mine=names)) == kept
    assert splits(excluding(mine=names), "proxy_rated", "proxy") == kept


def test_a_diagnoser_holds_its_train_split_until_it_is_trained_without_it(workspace):
    def offered(path, kind, excluded=()):
        params = {"splitting": {"exclude": {"mine": [*excluded]}}}
        run = Run(f"python -m earmark.stages {kind} d", params, {"data/toy/corpora/mine": ""}, {})
        return Subject.find(pipeline, path).offered_to(run) is not None

    pipeline, of_split = Pipeline(), {split: path for path, split in splits(excluding()).items()}
    for kind, heard in (("teach", {"train", "val"}), ("train_diagnoser", {"train"})):
        assert {split for split, path in of_split.items() if offered(path, kind)} == heard
        assert not offered(of_split["train"], kind, [of_split["train"].split("/")[0]])


def test_an_exclusion_reaches_libriaugmented(workspace, monkeypatch):
    monkeypatch.setattr(augment, "regenerate", lambda settings, speech, noise, folder: speech)
    settings = excluding(mine=["s1"])
    settings.params["augmented"] = {"more": {"speech": "mine", "noise": "noise"}}
    augment.run(settings, "more")
    offered = Corpus.load(settings.data("corpora", "more")).clips["group"]
    assert set(offered) == {f"s{number}" for number in range(12)} - {"s1"}


def test_an_exclusion_that_cannot_work_is_refused(workspace):
    with pytest.raises(EarmarkError, match="no speaker or file '99'"):
        splits(excluding(mine=[99]))
    tested = [path for path, split in splits(excluding()).items() if split == "test"]
    with pytest.raises(EarmarkError, match="nothing is left in the test split"):
        splits(excluding(mine=tested))
    params = excluding(rated=["a.wav"]).params
    params["own_corpora"] = {"rated": {"audio": "my speech", "ratings": "ratings.csv"}}
    params["evaluation"]["corpora"] = ["rated"]
    with pytest.raises(EarmarkError, match="Remove the clips and their ratings"):
        check(params)


def test_what_a_teammate_made_is_found_after_its_lock_is_replaced(workspace, earmark):
    speaker = pd.read_parquet("data/toy/sets/plain/manifest.parquet")["speaker"].mode()[0]
    before = json.loads(earmark("lineage", speaker, "--cached", "--json")[1])
    run(Path.cwd(), "git", "add", "dvc.lock")
    run(
        Path.cwd(), "git", "-c", "user.name=a", "-c", "user.email=a@a", "commit", "--message", "Run"
    )
    shutil.rmtree(".dvc/cache/runs")
    lock = read_yaml(Path("dvc.lock"))
    lock["stages"] = {"corpus@mine": lock["stages"]["corpus@mine"]}
    Path("dvc.lock").write_text(json.dumps(lock))
    after = json.loads(earmark("lineage", speaker, "--cached", "--json")[1])
    assert "data/toy/sets/plain/shards/00000.tar" in after.values()
    assert after.keys() >= before.keys()


def test_the_audit_and_the_cache_name_what_still_holds_a_speaker(workspace, earmark):
    rows = pd.read_parquet("data/toy/sets/plain/manifest.parquet")
    speaker = rows.query("split == 'train'")["speaker"].mode()[0]
    edit(Path("params.yaml"), "splitting: {}", f"splitting: {{exclude: {{mine: [{speaker}]}}}}")
    status, printed = earmark("audit", "--sample", 1)
    (line,) = (line for line in printed.splitlines() if line.startswith("broken [exclusions]"))
    assert status == 1 and "plain" in line and "data/toy/models/guided" in line

    def md5(path):
        return hashlib.md5(Path(path).read_bytes()).hexdigest()

    held = [
        md5(f"data/toy/{p}")
        for p in ("sets/plain/shards/00000.tar", "models/guided/model.safetensors")
    ]
    held.append(md5("reports/toy/report.html"))
    noise = md5("data/toy/corpora/noise/audio/00000.flac")
    shutil.rmtree("data/toy/sets")
    listed = json.loads(earmark("lineage", speaker, "--cached", "--json")[1])
    found = {md5(place) for place in listed}
    assert found >= set(held) and noise not in found
