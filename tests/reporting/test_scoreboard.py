from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from earmark.analysis.rows import Row
from earmark.core.errors import EarmarkError
from earmark.core.files import write_json
from earmark.core.schema import merge, parse, read_yaml
from earmark.models.mos.damos import Damos, DamosConfig
from earmark.models.shared.recipe import Recipe
from earmark.reporting.circumstances import of_row
from earmark.reporting.published import FIGURES, Block, Literature
from earmark.reporting.report import write_report
from earmark.reporting.results import Results
from earmark.reporting.scoreboard import Scoreboard
from earmark.reporting.standing import corpus_caveats, set_caveats
from earmark.synthesis.priors import DEFAULTS

ROOT = Path(__file__).parents[2]
LITERATURE = parse(Literature, read_yaml(ROOT / FIGURES))
BVCC = {"title": "BVCC", "labels": "listeners", "split_origin": "paper"}


def store(workspace, name, label, model, row=None, tests=None, test="it", measure="SRCC"):
    """A table with one figure, measured as its paper did unless told otherwise."""
    place, tests = {"row": label, "trained_on": "own"}, tests or {"it": BVCC}
    facts = {"corpus": BVCC, "tests": list(tests), "run": "run", "seeds": 10, "model": model}
    facts |= {"localizer": False, "network": {}, "training": {}}
    table = {"name": name, "title": "", "profile": "toy", "notes": [], "grids": [], "figures": {}}
    table |= {"rows": [merge(place | facts, row or {})], "tests": tests}
    figure = {"test": test, "level": "utterance", "measure": measure, "value": 0.4321}
    table["records"] = [place | figure | {"low": 0.31, "high": 0.57}]
    write_json(workspace.data("tables", name, "page.json"), table)
    workspace.params["tables"] = [name]


def line(workspace, name):
    lines = Scoreboard(Results(workspace), LITERATURE).lines()
    return next(line for line in lines if line["name"] == name)


@pytest.mark.parametrize(
    ("row", "test", "standing", "reason"),
    [
        ({}, {}, "comparable", None),
        ({"seeds": 2}, {}, "scaled down", "2 of the paper's 10 seeds"),
        ({"training": {"epochs": 8}}, {}, "scaled down", "epochs"),
        ({}, {"title": "BVCC (re-encoded copy)"}, "scaled down", "re-encoded"),
        ({"corpus": {"title": "BVCC (subset, 9 of 7,106 files)"}}, {}, "scaled down", "subset"),
        ({}, {"split_origin": "ours"}, "rebuilt data", "split"),
        ({}, {"split_origin": "user"}, "missing corpus", "tested on"),
        ({"corpus": {"title": "Calls"}, "seeds": 1}, {}, "missing corpus", "trained on Calls"),
        ({}, {"title": "Calls"}, "missing corpus", "not tested on BVCC"),
        ({"model": "ssl_mos"}, {}, "not run", "not the paper's model"),
    ],
)
def test_a_figure_is_comparable_only_if_nothing_differs(workspace, row, test, standing, reason):
    store(workspace, "dnsmos_c_2", "DNSMOS-C", "dnsmos_c", row, {"it": BVCC | test})
    match = line(workspace, "dnsmos_c_2")["headline"]
    assert (match.claim.value, match.standing.label) == (0.801, standing)
    assert reason in match.reasons[0] if reason else not match.reasons
    assert (match.ours is None) == (standing == "not run")


@pytest.mark.parametrize(
    ("network", "standing"),
    [({"film": False}, "comparable"), ({}, "not run"), ({"film": False, "a": 1}, "scaled down")],
)
def test_an_ablation_must_change_its_own_setting_and_no_other(workspace, network, standing):
    store(workspace, "damos_5", "without FiLM", "damos", {"network": network})
    assert line(workspace, "damos_5")["headline"].standing.label == standing


def test_a_mean_over_fewer_corpora_is_not_the_papers_mean(workspace):
    tests = {"it": BVCC | {"title": "TCD-VoIP"}}
    store(workspace, "damos_4", "DAMOS", "damos", tests=tests, test="mean")
    (mean,) = (match for match in line(workspace, "damos_4")["matches"] if match.ours)
    assert (mean.claim.value, mean.standing.label) == (0.746, "missing corpus")


@pytest.mark.parametrize(("labels", "shown"), [("listeners", True), ("proxy", False)])
def test_a_proxy_figure_never_stands_beside_a_papers(workspace, labels, shown):
    tests = {"it": BVCC | {"labels": labels, "title": "<i>calls"}}
    store(workspace, "dnsmos_c_2", "DNSMOS-C", "dnsmos_c", tests=tests)
    write_report(workspace, Path("page.html"))
    page = Path("page.html").read_text()
    assert "0.801" in page and "<i>calls" not in page
    assert page.count("0.432") == page.count("another corpus:</b> &lt;i&gt;calls") == shown


@pytest.mark.parametrize(("count", "standing"), [(1600, "rebuilt data"), (320, "scaled down")])
def test_a_regenerated_corpus_is_never_the_papers(count, standing):
    corpus = BVCC | {"title": f"LibriAugmented{count} (regenerated from LibriSpeech test-clean)"}
    ((found, _),) = corpus_caveats("tested", corpus, "LibriAugmented1600")
    assert found.label == standing


def test_a_set_is_held_against_the_papers_recipe():
    sources = {"speech": "LibriSpeech train-clean-100", "noise": "DNS Challenge noise (9 files)"}
    about = {"count": 15000, "priors": read_yaml(DEFAULTS)}
    about["sources"] = {role: {"title": title} for role, title in sources.items()}
    assert not list(set_caveats(about, LITERATURE.partial_set))
    other = merge(about, {"count": 40, "priors": {"full_share": 1}})
    assert [text for _, text in set_caveats(other, LITERATURE.partial_set)] == [
        "40 utterances, not 15,000",
        "other synthesis settings: full_share",
    ]


@pytest.mark.parametrize(("speech", "ours"), [("read", {"value": 0.9}), ("voices", None)])
def test_a_localizer_on_generated_speech_stays_off_the_scoreboard(workspace, speech, ours):
    workspace.params |= {"sets": {"s": {"speech": speech}}, "generated": {"voices": {}}}
    workspace.params["tables"] = ["damos_7"]
    record = {"class": "all", "set": "s", "localizer": "bam", "frame f1": 0.9}
    write_json(workspace.data("tables", "damos_7", "page.json"), {"records": [record]})
    match = line(workspace, "damos_7")["headline"]
    assert match.ours == ours and match.standing.label != "comparable"


def test_settings_are_read_from_the_checkpoint():
    def facts(network, training):
        header = {
            "model": {"name": "damos", "config": DamosConfig(**network).model_dump(mode="json")},
            "recipe": Recipe(**merge(Damos.paper_recipe, training)).model_dump(),
            "training": {"corpus": "published", "data": "BVCC"},
        }
        found = of_row(Row("", [SimpleNamespace(header=header, path=Path("run/model"))]), None)
        return found["network"], found["training"]

    assert facts({}, {}) == ({}, {})
    assert facts({"encoder": {"frozen": True}}, {"crop": {"seconds": 2}}) == (
        {"encoder.frozen": True},
        {"crop.seconds": 2},
    )


def test_the_paper_profile_has_a_row_for_every_published_one():
    contents = read_yaml(ROOT / "pipeline/profiles/paper.yaml")["table_contents"]
    definitions = read_yaml(ROOT / "pipeline/tables.yaml")
    assert set(contents) == set(LITERATURE.exhibits)
    for name in set(contents) - {"damos_1", "damos_7"}:
        masks = [f", {mask}" for mask in definitions[name].get("masks", {}).values()] or [""]
        labels = {label + mask for label in contents[name]["rows"].values() for mask in masks}
        for claim in LITERATURE.exhibits[name].claims():
            assert labels & {claim.row, *LITERATURE.models[claim.row].also_called}, claim


def test_a_quoted_row_names_the_paper_profiles_corpora():
    contents = read_yaml(ROOT / "pipeline/profiles/paper.yaml")["table_contents"]
    assert set(LITERATURE.quoted["damos_3"]["SLL-Conformer"]) == set(contents["damos_3"]["tests"])


def test_published_figures_agree_with_their_own_totals():
    for name in ("damos_4", "damos_6"):
        for *each, mean in LITERATURE.exhibits[name].blocks[0].rows.values():
            assert np.mean(each) == pytest.approx(mean, abs=1e-3)
    counts = {claim.row: claim.value for claim in LITERATURE.exhibits["damos_1"].claims()}
    assert counts.pop("all") == sum(counts.values())
    assert (
        counts.items()
        <= {c: e["weight"] for c, e in read_yaml(DEFAULTS)["classes"].items()}.items()
    )


def test_a_short_row_of_published_figures_is_named():
    block = {"trained_on": "a", "tests": ["a", "b"], "measures": ["LCC"], "rows": {"Mine": [1]}}
    with pytest.raises(EarmarkError, match="'Mine' has 1 figures for 2 columns"):
        parse(Block, block)


@pytest.mark.parametrize(("profile", "title"), [("rehearsal", "BVCC"), ("toy", "BVCC (stand-in)")])
def test_a_rehearsals_figure_never_stands_beside_a_papers(workspace, profile, title):
    workspace.params["profile"] = profile
    store(workspace, "dnsmos_c_2", "DNSMOS-C", "dnsmos_c", tests={"it": BVCC | {"title": title}})
    match = line(workspace, "dnsmos_c_2")["headline"]
    assert (match.standing.label, match.ours) == ("rehearsal", None)
