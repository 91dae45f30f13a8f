import hashlib
import json
import shutil
from pathlib import Path

import pytest

from earmark.core.errors import EarmarkError
from earmark.core.schema import read_yaml
from earmark.lineage import frozen

pytestmark = pytest.mark.xdist_group("graph")
FOLDER = Path("data/toy/localizers/tuned")


def test_the_shipped_model_is_traced_with_no_workspace(workspace, tmp_path, monkeypatch, earmark):
    monkeypatch.setattr(frozen, "SHIPPED", shipped := tmp_path / "shipped")
    live = json.loads(earmark("lineage", "tuned", "--json")[1])
    Path("reports/toy/lineage.json").unlink()
    assert earmark("ship", "tuned", "--into", shipped)[0] == 0
    weights = Path(shutil.copy(FOLDER / "model.safetensors", tmp_path / "renamed.safetensors"))
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(workspace)

    sha256 = hashlib.sha256(weights.read_bytes()).hexdigest()
    expected = live | {"target": "earmark", "read_from": "the package", "weights_sha256": sha256}
    for target in ("earmark", sha256, sha256[:8].upper(), weights, shipped / "model"):
        assert json.loads(earmark("lineage", target, "--json")[1]) == expected
    assert {"train_localizer@base", "corpus@mine"} <= expected["stages"].keys()
    assert "trained on system" in earmark("lineage", "earmark")[1]
    assert earmark("lineage", "earmark", "--format", "prov")[0] == 0
    assert str(tmp_path.parent) not in (shipped / "lineage.json").read_text()

    for file in (weights, shipped / "model/model.safetensors"):
        file.write_bytes(file.read_bytes() + b" ")
    for target in ("earmark", weights, sha256[:7], sha256[::-1]):
        assert earmark("lineage", target)[0] == 1


def test_a_record_that_would_be_untrue_is_not_frozen(workspace, earmark):
    def refused(reason, localizer="tuned"):
        with pytest.raises(EarmarkError, match=reason):
            frozen.freeze(localizer, Path("frozen.json"))

    refused("no run that made data/toy/localizers/nobody", "nobody")
    lock = read_yaml(Path("dvc.lock"))
    lock["stages"]["render@hum"]["outs"][0]["md5"] = "rendered again.dir"
    Path("dvc.lock").write_text(json.dumps(lock))
    refused("train_localizer@tuned read another data/toy/sets/hum")
    assert "outdated: train_localizer@tuned" in earmark("lineage", "tuned")[1]
    shutil.rmtree("data/toy/corpora/mine")
    Path("reports/toy/lineage.json").unlink()
    refused("sources of corpus@mine are unknown")
    shutil.copyfile("data/toy/localizers/base/model.safetensors", FOLDER / "model.safetensors")
    refused("differs from its hash")
    assert not Path("frozen.json").exists()
