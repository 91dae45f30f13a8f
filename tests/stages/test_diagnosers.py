"""A diagnoser's stages, on the toy graph."""

import json
import shutil

import pytest
from safetensors.torch import load_file

from earmark.core.schema import merge, read_yaml
from tests.graph import run
from tests.stages.diagnoser import TOY_DIAGNOSER

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("graph")]


def test_start_from_goes_on_from_the_other_diagnosers_weights(built, tmp_path):
    folder = tmp_path / "workspace"
    shutil.copytree(built.with_name("untouched"), folder, copy_function=shutil.copyfile)
    barely = {"start_from": "own", "seed": 5, "training": {"learning_rate": 1e-7}}
    diagnosers = {"own": TOY_DIAGNOSER, "more": merge(TOY_DIAGNOSER, barely)}
    params = read_yaml(folder / "params.yaml") | {"diagnosers": diagnosers}
    (folder / "params.yaml").write_text(json.dumps(params))
    run(folder, "dvc", "repro", "train_diagnoser@more")
    own, more = (
        load_file(folder / f"data/toy/localizers/{name}/model.safetensors")["heads.weight"]
        for name in diagnosers
    )
    assert 0 < (more - own).abs().max() < 1e-4 < own.std()
