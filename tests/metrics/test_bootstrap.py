import numpy as np
import pytest
from scipy import stats

from earmark.metrics.agreement import WEIGHTED
from earmark.metrics.bootstrap import interval_of_mean, intervals

REFERENCES = {
    "mse": lambda x, y: np.mean((x - y) ** 2),
    "lcc": lambda x, y: stats.pearsonr(x, y).statistic,
    "srcc": lambda x, y: stats.spearmanr(x, y).statistic,
    "ktau": lambda x, y: stats.kendalltau(x, y).statistic,
}


@pytest.mark.parametrize("clips", [40, 400])
@pytest.mark.parametrize("measure", REFERENCES)
def test_counts_give_what_repeating_the_clips_would(measure, clips):
    rng = np.random.default_rng(0)
    x, y = rng.integers(8, size=(2, clips)).astype(float)  # Many ties.
    counts = rng.integers(4, size=(5, clips))
    expected = [REFERENCES[measure](x.repeat(row), y.repeat(row)) for row in counts]
    assert WEIGHTED[measure](counts.astype(float), x, y) == pytest.approx(expected)


def test_the_interval_is_close_to_fishers():
    x, noise = np.random.default_rng(1).standard_normal((2, 400))
    fisher = stats.pearsonr(x, x + noise).confidence_interval()
    assert intervals(x, x + noise, ["lcc"])["lcc"] == pytest.approx(fisher, abs=0.012)


def test_a_mean_over_four_corpora_is_half_as_uncertain_as_one():
    x, noise = np.random.default_rng(1).standard_normal((2, 400))
    fisher = stats.pearsonr(x, x + noise).confidence_interval()
    low, high = interval_of_mean("lcc", [(x, x + noise)] * 4)
    assert high - low == pytest.approx((fisher.high - fisher.low) / 2, rel=0.15)


def test_resampling_systems_is_as_wide_as_having_only_their_means():
    x, y = np.random.default_rng(2).standard_normal((2, 20))
    many = intervals(x.repeat(30), y.repeat(30), ["lcc"], np.arange(20).repeat(30))
    assert many["lcc"] == pytest.approx(intervals(x, y, ["lcc"])["lcc"])
