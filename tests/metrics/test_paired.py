import numpy as np
import pytest
from scipy import stats

from earmark.metrics.paired import Sample, paired_difference


def test_a_difference_in_mse_is_students_paired_test():
    rated, shared, own = np.random.default_rng(2).standard_normal((3, 300))
    first, second = rated + shared, rated + 1.02 * shared + 0.2 * own
    student = stats.ttest_rel((first - rated) ** 2, (second - rated) ** 2)
    found = paired_difference("mse", [Sample(first, second, rated)])
    assert [found.low, found.high, found.p] == pytest.approx(
        [*student.confidence_interval(), student.pvalue]
    )


def test_where_only_seeds_differ_it_is_welchs_test():
    errors = np.array([0.5, 0.7, 0.8]), np.array([0.9, 1.0, 1.4, 1.1])
    first, second = (np.outer(error, np.ones(20)) for error in errors)
    found = paired_difference("mse", [Sample(first, second, np.zeros(20))])
    welch = stats.ttest_ind(*(error**2 for error in errors), equal_var=False)
    assert found.p == pytest.approx(welch.pvalue)


@pytest.mark.parametrize("measure", ["mse", "lcc"])
def test_equal_models_are_seldom_told_apart_on_a_few_uneven_systems(measure):
    rng = np.random.default_rng(0)
    systems = np.arange(8).repeat([87, 37, 34, 31, 22, 22, 9, 1])

    def draw():
        return 0.5 * rng.standard_normal(8)[systems] + 0.5 * rng.standard_normal(len(systems))

    def wrong(units):
        rated = 2 * draw()
        sample = Sample(rated + draw(), rated + draw(), rated, units)
        return paired_difference(measure, [sample]).p < 0.05

    assert np.mean([wrong(systems) for _ in range(300)]) < 0.07
    assert np.mean([wrong(None) for _ in range(30)]) > 0.2


def test_a_mean_over_two_corpora_has_half_the_variance():
    sample = Sample(*np.random.default_rng(3).standard_normal((3, 400)))
    one, two = (paired_difference("mse", [sample] * count) for count in (1, 2))
    assert (two.high - two.low) / (one.high - one.low) == pytest.approx(0.5**0.5, abs=0.002)
