import numpy as np
import pytest
from scipy import stats

from earmark.metrics.bootstrap import WEIGHTED, intervals, paired_difference

REFERENCES = {
    "mse": lambda x, y: np.mean((x - y) ** 2),
    "lcc": lambda x, y: stats.pearsonr(x, y).statistic,
    "srcc": lambda x, y: stats.spearmanr(x, y).statistic,
    "ktau": lambda x, y: stats.kendalltau(x, y).statistic,
}


@pytest.mark.parametrize("measure", REFERENCES)
def test_counts_give_what_repeating_the_clips_would(measure):
    rng = np.random.default_rng(0)
    x, y = rng.integers(8, size=(2, 40)).astype(float)  # Many ties.
    counts = rng.integers(4, size=(5, 40))
    expected = [REFERENCES[measure](x.repeat(row), y.repeat(row)) for row in counts]
    assert WEIGHTED[measure](counts.astype(float), x, y) == pytest.approx(expected)


def test_the_interval_is_close_to_fishers():
    x, noise = np.random.default_rng(1).standard_normal((2, 400))
    fisher = stats.pearsonr(x, x + noise).confidence_interval()
    assert intervals(x, x + noise, ["lcc"])["lcc"] == pytest.approx(fisher, abs=0.012)


def test_a_paired_difference_in_mse_is_close_to_students():
    rated, shared, own = np.random.default_rng(2).standard_normal((3, 500))
    first, second = rated + shared, rated + 1.02 * shared + 0.2 * own
    student = stats.ttest_rel((first - rated) ** 2, (second - rated) ** 2)
    found = paired_difference("mse", first, second, rated, np.arange(500))
    assert [found.low, found.high] == pytest.approx(student.confidence_interval(), abs=0.006)
    assert found.p == pytest.approx(student.pvalue, abs=0.01)


def test_an_advantage_on_one_system_is_no_evidence_however_many_clips_it_has():
    systems, rated = np.arange(8).repeat(100), np.zeros(800)
    first = np.where(systems == 0, 0.0, 1.05)
    by_clip, by_system = (
        paired_difference("mse", first, np.ones(800), rated, units)
        for units in (np.arange(800), systems)
    )
    assert by_clip.high < 0 < by_system.high


def test_one_lucky_seed_is_no_evidence():
    rated, noise = np.random.default_rng(3).standard_normal((2, 500))
    seeds = [rated + scale * noise for scale in (0.1, 1.05, 1.05)]
    found = paired_difference("mse", seeds, rated + noise, rated, np.arange(500))
    assert found.value < 0 < found.high
