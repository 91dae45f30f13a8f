import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

# Two test workers share two cores, and nothing may reach the network.
os.environ.update(OMP_NUM_THREADS="1", HF_HUB_OFFLINE="1", DVC_NO_ANALYTICS="1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    beside = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("EARMARK_TEST_CORPORA", beside))
    if not folder.is_dir():
        pytest.skip("needs real corpora: set EARMARK_TEST_CORPORA to their folder")
    return folder


@pytest.fixture(scope="session")
def source_folders(tmp_path_factory):
    from tests.signals import write_sources

    return write_sources(tmp_path_factory.mktemp("sources"))


@pytest.fixture(scope="session")
def built(tmp_path_factory, source_folders):
    """The toy graph, for the xdist group "graph". `untouched`, beside it, stays as built."""
    from tests.graph import build

    folder = tmp_path_factory.mktemp("graph") / "workspace"
    build(folder, source_folders)
    shutil.copytree(folder, folder.with_name("untouched"))
    return folder


@pytest.fixture
def earmark(capsys, monkeypatch):
    """Runs the command in this process, and returns its exit status and all that it printed."""
    from earmark.cli.main import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["earmark", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capsys.readouterr())

    return run
