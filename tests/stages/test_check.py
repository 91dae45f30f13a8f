import re
from pathlib import Path

import pytest

from earmark.core.errors import EarmarkError
from earmark.core.schema import merge, read_yaml
from earmark.stages.params import check
from earmark.synthesis.priors import DEFAULTS

ROOT = Path(__file__).parents[2]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    (tmp_path / "pipeline").symlink_to(ROOT / "pipeline")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", [path.stem for path in ROOT.glob("pipeline/profiles/*.yaml")])
def test_every_profile_passes_and_lists_every_prior(workspace, earmark, name):
    assert earmark("profile", name)[0] == 0
    params = read_yaml(workspace / "params.yaml")
    check(params)
    assert params["profile"] == name and params["priors"] == read_yaml(DEFAULTS)


def test_a_profile_uses_the_corpora_it_finds_and_keeps_an_edited_file(workspace, earmark):
    (workspace / "my: data/TCD-VOIP").mkdir(parents=True)
    (workspace / "params.yaml").write_text("mine: 1")
    status, printed = earmark("profile", "small", "--corpora", "my: data")
    assert status == 0 and "BRSpeechMOS" in printed
    assert (
        read_yaml(workspace / "params.yaml")["corpora"]["tcd_voip"]["path"] == "my: data/TCD-VOIP"
    )
    assert [path.read_text() for path in workspace.glob("*.bak")] == ["mine: 1"]
    assert earmark("profile", "tiny")[0] == 2


def test_local_folders_and_archives_replace_downloads_and_the_rest_is_listed(workspace, earmark):
    (workspace / "disk/pstn_train").mkdir(parents=True)
    (workspace / "disk/pstn_train/pstn_train.csv").write_text("filename,MOS,std\na.wav,3,1\n")
    (workspace / "disk/pstn_train/a.wav").write_bytes(bytes(2000))
    (workspace / "disk/NISQA_Corpus.zip").touch()
    assert earmark("profile", "paper", "--corpora", "disk")[0] == 0
    check(params := read_yaml(workspace / "params.yaml"))
    assert "pstn" not in params["downloads"]
    status, printed = earmark("corpora")
    assert status == 1
    for line in (
        r"pstn +ready +2\.0 kB +restricted",
        r"nisqa_sim +to unpack +15\.9 GB",
        r"librispeech +to download +6\.4 GB +open .* CC BY 4\.0",
        r"tencent: Get .* Save it as corpora/TencentCorups\.zip",
        r"bvcc: .*Blizzard",
    ):
        assert re.search(f"(?m)^{line}", printed), line
    earmark("profile", "demo")
    assert earmark("corpora") == (0, "Made by the pipeline: voices, noise, rooms, proxy\n")


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        (
            "runs.damos.training.learning_rat",
            1,
            r"runs\.damos\.training: .*did you mean 'learning_rate'",
        ),
        (
            "runs.damos.training.learning_rate",
            -1,
            r"runs\.damos\.training\.learning_rate: .*greater than 0",
        ),
        ("runs.damos.training.select_by", "eer", "select_by: must be one of lcc, srcc, mse"),
        ("runs.damos.network.layers", "best", r"network\.layers: .*'dsla', 'mean' or 'last'"),
        ("runs.damos.localizer", "none", r"runs\.damos\.localizer: .*allowed: bam"),
        (
            "runs.dnsmos_c.model",
            "dnsmos-c",
            r"runs\.dnsmos_c\.model: .*allowed: damos, deepmos, dnsmos_c",
        ),
        ("runs.dnsmos_c.corpus", "voices", r"runs\.dnsmos_c\.corpus: .*allowed: proxy"),
        ("localizers.bam.network.encoder.frozen", True, "cannot be frozen"),
        ("sets.partial.count", 0, r"sets\.partial\.count: .*greater than or equal to 10"),
        ("sets.partial.noise", "none", "needs a folder of noise"),
        ("sets.partial.priors.full_share", 2, r"sets\.partial\.priors\.full_share"),
        ("priors.classes.B1.weight", -2, r"priors\.classes\.B1\.weight"),
        ("generated.noise.cuont", 3, r"generated\.noise: unknown key 'cuont'"),
        ("downloads.x", {"source": "nisqua"}, r"downloads\.x\.source: .*did you mean 'nisqa'"),
        ("downloads.x", {"source": "nisqa"}, "no corpus has the path downloads/x"),
        ("corpora.x", {"reader": "pstn", "path": "downloads/x"}, r"corpora\.x\.path"),
        ("own_corpora.x", {"audio": "a", "ratings": "b", "scale": [1, 1]}, "two different"),
        ("augmented.x", {"speech": "voices", "noise": "noise", "count": 20}, "multiple of 16"),
        ("runs.damos.seed", [1, 1], r"runs\.damos\.seed: lists a seed twice"),
        ("tables", ["damos_2"], "each needs an entry in table_contents"),
        ("table_contents.damos_8.rows.damoss", "x", r"damos_8\.rows: .*did you mean 'damos'"),
        ("table_contents.damos_8.tests.proxy", "bvcc", r"tests\.proxy: .*allowed: all, proxy"),
        ("table_contents.damos_8.rows.dnsmos_c", "x", "needs a DAMOS with FiLM"),
        ("table_contents.p835", {"rows": {"damos": "x"}, "tests": {"proxy": "all"}}, "SIG and BAK"),
        ("evaluaton", {}, "did you mean 'evaluation'"),
        ("profile", "a; rm b", "profile: String should match"),
    ],
)
def test_a_bad_parameter_is_named_with_what_is_allowed(workspace, earmark, key, value, message):
    earmark("profile", "demo")
    for part in reversed(key.split(".")):
        value = {part: value}
    with pytest.raises(EarmarkError, match=message):
        check(merge(read_yaml(workspace / "params.yaml"), value))
