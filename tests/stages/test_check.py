from pathlib import Path

import pytest

from earmark.core.errors import EarmarkError
from earmark.core.schema import merge, read_yaml
from earmark.stages.check import check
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
        ("runs.dnsmos_c.model", "dnsmos-c", r"runs\.dnsmos_c\.model: .*allowed: damos, dnsmos_c"),
        ("runs.dnsmos_c.corpus", "voices", r"runs\.dnsmos_c\.corpus: .*allowed: proxy"),
        ("localizers.bam.network.encoder.frozen", True, "cannot be frozen"),
        ("sets.partial.count", 0, r"sets\.partial\.count: .*greater than or equal to 10"),
        ("sets.partial.noise", "none", "needs a folder of noise"),
        ("sets.partial.priors.full_share", 2, r"sets\.partial\.priors\.full_share"),
        ("priors.classes.B1.weight", -2, r"priors\.classes\.B1\.weight"),
        ("generated.noise.cuont", 3, r"generated\.noise: unknown key 'cuont'"),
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
