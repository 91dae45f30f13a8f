import json
import shutil
from pathlib import Path

import pytest
from safetensors.torch import save_file

from earmark.audio.loading import load_audio
from earmark.core.errors import EarmarkError
from earmark.core.workspace import Workspace
from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.models.shared.base import model_class, model_source
from earmark.models.shared.checkpoints import FORMAT_VERSION, Checkpoint
from earmark.stages import train
from tests.graph import edit

ROOT = Path(__file__).parents[2]
PLUGINS = Path("pipeline/plugins")


def test_a_users_model_trains_and_its_checkpoint_loads_in_the_workspace(corpus):
    shutil.copytree(ROOT / PLUGINS, PLUGINS)
    corpus.save(Path("data/toy/corpora/tones"))
    run = {"model": "my_model.py:MyModel", "corpus": "tones", "localizer": "none"}
    run["training"] = {"epochs": 20, "select_by": "mse"}
    Path("params.yaml").write_text(json.dumps({"profile": "toy", "runs": {"mine": run}}))
    train.run(Workspace(), "mine")
    saved = Path("data/toy/models/mine/model.safetensors")
    checkpoint = Checkpoint.load(saved)
    noisy, clean = (
        Engine(checkpoint.model).predict(Clip(load_audio(path)), checkpoint.recipe.window)["mos"]
        for path in corpus.split("val").paths()[::5]
    )
    assert clean > noisy + 1
    shutil.rmtree(PLUGINS)
    with pytest.raises(EarmarkError, match=r"needs pipeline/plugins/my_model\.py"):
        Checkpoint.load(saved)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[:, 0].float()", ".float()", r"mos must have the shape \(clips,\), .* has \(1, 1\)"),
        ('"embedding": embedding', '"embedding": columns', r"shape \(clips, width\)"),
        ("WHOLE_CLIPS | ", "", r"my_model.py, paper_recipe.crop: Field required"),
    ],
)
@pytest.mark.filterwarnings("ignore:Using a target size")
def test_the_usual_slips_in_a_users_model_are_named(corpus, old, new, said):
    shutil.copytree(ROOT / PLUGINS, PLUGINS)
    edit(PLUGINS / "my_model.py", old, new)
    corpus.save(Path("data/toy/corpora/tones"))
    run = {"model": "my_model.py:MyModel", "corpus": "tones", "localizer": "none"}
    Path("params.yaml").write_text(json.dumps({"profile": "toy", "runs": {"mine": run}}))
    with pytest.raises(EarmarkError, match=said):
        train.run(Workspace(), "mine")


@pytest.mark.parametrize(
    "name", ["../../other.py:M", "{here}/other.py:M", "sub/other.py:M", "other:M", "other.py:M"]
)
def test_a_checkpoint_cannot_name_code_outside_the_plugins_folder(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for folder in (tmp_path, PLUGINS / "sub"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "other.py").write_text("open('imported', 'w').close()")
    model = {"kind": "mos", "name": name.format(here=tmp_path), "config": {}}
    header = json.dumps({"format_version": FORMAT_VERSION, "model": model})
    save_file({}, "m.safetensors", {"earmark": header})
    with pytest.raises(EarmarkError, match="pipeline/plugins"):
        Checkpoint.load(Path("m.safetensors"))
    assert not Path("imported").exists()


def test_a_models_source_is_found_without_running_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PLUGINS.mkdir(parents=True)
    (PLUGINS / "broken.py").write_text("raise RuntimeError('it ran')")
    (PLUGINS / "plain.py").write_text("class Plain: ...")
    assert model_source("mos", "broken.py:Mine") == PLUGINS / "broken.py"
    assert model_source("mos", "nisqa").samefile(ROOT / "src/earmark/models/mos/nisqa.py")
    with pytest.raises(EarmarkError, match="it ran"):
        model_class("mos", "broken.py:Mine")
    with pytest.raises(EarmarkError, match="must be a subclass of Model"):
        model_class("mos", "plain.py:Plain")
