"""The code that dvc.yaml lists for each stage is the code that the stage imports."""

from pathlib import Path

import grimp
import pytest

from earmark.core.schema import read_yaml
from earmark.scheduling.settings import Needs

ROOT = Path(__file__).parents[2]
STAGES = {
    name: stage.get("do", stage) for name, stage in read_yaml(ROOT / "dvc.yaml")["stages"].items()
}
# A model's own file reaches these stages as a hash: the one that `check` writes, or a checkpoint's.
# `adopt` lists the file of its one model.
BY_HASH = {
    "evaluate_localizer": "src/earmark/models/localizers",
    "evaluate_diagnoser": "src/earmark/models/localizers",
    "train": "src/earmark/models/mos",
    "adopt": "src/earmark/models/mos",
    "predict": "src/earmark/models/mos",
    "table": "src/earmark/models/mos",
}
# Their code can change no result.
BOOKKEEPING = ("check", "fetch", "link", "lineage")
COMPUTING = [n for n, stage in STAGES.items() if stage["cmd"].split()[3] not in BOOKKEEPING]


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph("earmark", cache_dir=None)

    def files(*paths):
        modules = {".".join(path.relative_to(ROOT / "src").with_suffix("").parts) for path in paths}
        reached = modules.union(*map(graph.find_upstream_modules, modules))
        return {path for m in reached if (path := ROOT / f"src/{m.replace('.', '/')}.py").exists()}

    return files


def python_files(path):
    return set(path.rglob("[!_]*.py")) if path.is_dir() else {path}


def relative(paths):
    return sorted(path.relative_to(ROOT).as_posix() for path in paths)


@pytest.mark.parametrize("name", COMPUTING)
def test_deps_are_complete_and_narrow(name, imports):
    code = [dep for dep in STAGES[name]["deps"] if dep.startswith("src/")]
    chosen = [str(Path(dep).parent) for dep in code if "${" in dep]
    chosen += [BY_HASH[name]] if name in BY_HASH else []
    choices = {file for folder in chosen for file in python_files(ROOT / folder)}
    listed = {file for dep in code if "${" not in dep for file in python_files(ROOT / dep)}
    entry = STAGES[name]["cmd"].partition("earmark.stages ")[2].split()[0]
    entries = [ROOT / f"src/earmark/stages/{module}.py" for module in (entry, "__main__")]

    needed = imports(*entries, *choices) - choices
    assert relative(needed - listed) == [], f"add these to the deps of {name}"
    unused = {file for file in listed - needed - choices if file.suffix == ".py"}
    assert relative(unused) == [], f"remove these from the deps of {name}"
    for choice in choices:
        assert imports(choice) & choices == {choice}, "a model or reader imports its neighbour"


def test_packages_run_no_code_that_deps_would_miss():
    for path in (ROOT / "src/earmark").glob("*/**/__init__.py"):
        assert "import" not in path.read_text().split('"""')[-1], path


@pytest.mark.parametrize("name", [name for name in STAGES if "meta" in STAGES[name]])
def test_meta_is_valid_and_only_stages_that_run_networks_follow_their_threads(name):
    needs = Needs.model_validate(STAGES[name]["meta"])
    follows = "data/${profile}/code/networks.threads" in STAGES[name]["deps"]
    assert follows == needs.gpu and (follows or needs.threads != "pinned")
