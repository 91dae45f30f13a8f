"""The paper profile's graph, as DVC resolves it. No stage runs."""

import shutil
from pathlib import Path

import networkx
import pytest
from dvc.repo import Repo

from earmark.cli.profile import profile_text

ROOT = Path(__file__).parents[2]
BASELINES = {"ldnet", "nisqa", "ssl_mos", "utmos", "mosa_net_plus", "deepmos"}
pytestmark = pytest.mark.xdist_group("paper_graph")


@pytest.fixture(scope="module")
def needs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    shutil.copy(ROOT / "dvc.yaml", folder)
    (folder / "params.yaml").write_text(profile_text(ROOT / "pipeline/profiles/paper.yaml"))
    (folder / ".dvc").mkdir()
    config = {"core": {"no_scm": True, "site_cache_dir": str(folder / "site")}}
    with Repo(str(folder), config=config) as repo:
        graph = networkx.relabel_nodes(repo.index.graph, lambda stage: stage.name)

    def needs(table, kind):
        stages = (name.partition("@") for name in networkx.descendants(graph, f"table@{table}"))
        return {name for found, _, name in stages if found == kind}

    return needs


def test_the_bvcc_table_needs_only_its_own_models_and_corpora(needs):
    assert needs("damos_2", "train") == BASELINES | {"dnsmos_pro", "damos"}
    assert needs("damos_2", "download") == {"bvcc", "librispeech", "dns_noise", "openslr28"}


def test_a_dnsmos_c_table_needs_no_localizer(needs):
    assert needs("dnsmos_c_3", "train") == {"pro_nisqa", "c_nisqa"}
    assert needs("dnsmos_c_3", "download") == {"nisqa"}
    assert not needs("dnsmos_c_3", "train_localizer")
