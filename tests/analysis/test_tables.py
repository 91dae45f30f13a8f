from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from earmark.analysis.cells import Cell
from earmark.analysis.grids import Grid
from earmark.analysis.latent_tables import layer_weight_table
from earmark.analysis.mos_results import mos_results
from earmark.analysis.rows import gather_rows, leak_note
from earmark.analysis.score_tables import score_table
from earmark.analysis.settings import Definition
from earmark.analysis.stored import read_cells, write_cells
from earmark.core.errors import EarmarkError

MOS = np.random.default_rng(0).uniform(1, 5, 120)
CLIPS = pd.DataFrame(
    {"id": np.arange(120).astype(str), "mos": MOS, "system": (np.arange(120) % 12).astype(str)}
).assign(split="test", degradation=None, sig=np.nan, bak=np.nan)


def cell(row, errors, test="calls", trained_on="calls"):
    noise = np.random.default_rng(1).standard_normal(120)
    outputs = {seed: {"mos": MOS + error * noise} for seed, error in enumerate(errors, 1)}
    return Cell(row, trained_on, test, CLIPS, outputs)


def table(cells, **settings):
    return score_table(cells, Definition(title="", kind="scores", **settings))


def test_each_system_counts_equally():
    clips = pd.DataFrame({"system": list("aaabc"), "mos": [2, 2, 2, 4, 3]})
    predicted = np.array([[1, 2, 3, 3, 5]])
    found = mos_results(predicted, clips)
    assert found["system"]["mse"]["value"] == pytest.approx((0 + 1 + 4) / 3)
    assert mos_results(predicted, clips.assign(system=None))["system"] is None


def test_a_figure_is_the_mean_and_deviation_over_seeds():
    seeds = cell("a", [0.3, 0.6, 1.2])
    each = [stats.spearmanr(x, MOS).statistic for x in seeds.stacked("mos")]
    (line,) = table([seeds], measures=["srcc"]).grids[0].rows
    assert line[1].startswith(f"{np.mean(each):.3f} ± {np.std(each, ddof=1):.3f} [")


@pytest.mark.parametrize(("errors", "winner"), [((1, 0.3), "new"), ((0.3, 1), "old")])
def test_the_verdict_follows_the_data_not_the_papers_claim(errors, winner):
    found = table([cell("old", errors[:1]), cell("new", errors[1:])])
    assert [line[-3:] for line in found.grids[-1].rows] == [
        ["12 systems", "1 and 1", f"{winner} is better, for these seeds only"]
    ] * 3


def test_in_domain_runs_share_a_line_and_a_quoted_row_shows_only_beside_its_corpus():
    quoted = {"Theirs": {"pstn": {"lcc": 0.8}, "absent": {"lcc": 0.9}}}
    cells = [cell("ours", [0], name, name) for name in ("pstn", "calls")]
    (grid,) = table(cells, measures=["lcc"], quoted=quoted).grids
    assert grid.header == ["Model", "pstn: LCC", "calls: LCC"]
    assert grid.rows == [
        ["ours", *["1.000 [1.00, 1.00] [1.00, 1.00]"] * 2],
        ["Theirs (quoted, not trained)", "0.800", ""],
    ]


def test_a_p835_table_names_the_missing_scale():
    with pytest.raises(EarmarkError, match="compares SIG, and a predicts no"):
        table([cell("a", [1])], scales=["sig", "mos"])


def test_each_clips_layer_weights_count_equally():
    weights = np.array([[0.9, 0.9], [0.1, 0.3]])
    found = layer_weight_table([Cell("a", "b", "c", CLIPS, {1: {"layer_weights": weights}})], None)
    assert found.grids[0].rows == [["1", "0.375"], ["2", "0.625"]]


def test_stored_predictions_come_back_whole(tmp_path):
    cells = [cell("a", [0.5, 1]), cell("b", [2])]
    cells[1].outputs[1]["embedding"] = np.arange(360.0).reshape(120, 3)
    write_cells(tmp_path / "clips.parquet", cells)
    for found, given in zip(read_cells(tmp_path / "clips.parquet"), cells, strict=True):
        assert found.place == given.place
        np.testing.assert_equal(found.outputs, given.outputs)


def test_runs_under_one_label_pool_their_seeds_or_compete_on_validation():
    def seed(number, layer, merit):
        training = {"corpus": "calls", "seed": number, "merit": merit}
        return SimpleNamespace(header={"model": layer, "recipe": {}, "training": training})

    runs = {"five": [seed(1, 5, 0.9)], "five_again": [seed(2, 5, 0.7)], "six": [seed(1, 6, 0.75)]}
    (row,) = gather_rows(dict.fromkeys(runs, "best layer"), runs)
    assert row.seeds == runs["five"] + runs["five_again"]
    runs["five_again"] = [seed(2, 5, 0.5)]
    assert next(gather_rows(dict.fromkeys(runs, "best layer"), runs)).seeds == runs["six"]


def test_training_audio_in_a_test_corpus_is_counted():
    def corpus(hashes, splits):
        return SimpleNamespace(clips=pd.DataFrame({"audio_hash": list(hashes), "split": splits}))

    row, trained = "A", corpus("abc", ["train", "val", "test"])
    assert "on 2 of other's clips" in leak_note(row, trained, "other", corpus("abcd", "test"))
    assert not leak_note(row, trained, "other", corpus("cd", "test"))


def test_a_label_stays_text_in_markdown():
    text = Grid("", ["Model"], [["<b>|[x](y)\n_z_ a_b"]]).markdown()
    assert text.splitlines()[-1] == r"| \<b\>\|[x\](y) \_z\_ a_b |"


def test_a_mean_over_corpora_has_an_interval_narrower_than_each_corpus():
    cells = [cell("a", [1], test) for test in ("calls", "talks")]
    one, _, mean = table(cells, measures=["srcc"], average=True).records
    assert one["low"] < mean["low"] < mean["value"] < mean["high"] < one["high"]
