import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from earmark.analysis.latent import project
from earmark.analysis.mos_results import mos_results
from earmark.metrics.agreement import agreement, intervals
from earmark.metrics.detection import detection, equal_error_rate


def test_agreement_on_a_case_worked_by_hand():
    # One tie in the ratings, and 4 concordant pairs against 1 discordant.
    found = agreement([1, 2, 3, 4], [1, 3, 2, 3])
    expected = {"mse": 0.75, "lcc": 2.5 / 13.75**0.5, "srcc": 3 / 22.5**0.5, "ktau": 3 / 30**0.5}
    assert found == pytest.approx(expected)


def test_constant_predictions_have_no_correlation():
    assert agreement([3, 3, 3], [1, 2, 3])["lcc"] is None
    assert intervals([3, 3, 3], [1, 2, 3])["lcc"] is None


def test_the_interval_is_close_to_fishers():
    x, noise = np.random.default_rng(1).standard_normal((2, 400))
    r = np.corrcoef(x, x + noise)[0, 1]
    fisher = np.tanh(np.arctanh(r) + np.array([-1.96, 1.96]) / np.sqrt(397))
    assert intervals(x, x + noise)["lcc"] == pytest.approx(fisher, abs=0.012)


def test_each_system_counts_equally():
    rows = pd.DataFrame(
        {"system": list("aaabc"), "predicted": [1, 2, 3, 3, 5], "mos": [2, 2, 2, 4, 3]}
    )
    assert mos_results(rows)["system"]["mse"] == pytest.approx((0 + 1 + 4) / 3)
    assert mos_results(rows.assign(system=None))["system"] is None


def test_detection_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    labels = rng.random(5000) < 0.3
    scores = labels + rng.standard_normal(5000)
    found = detection(scores, scores > 0.5, labels)
    for name in ("f1", "accuracy", "precision", "recall"):
        assert found[name] == pytest.approx(getattr(sk, f"{name}_score")(labels, scores > 0.5))
    false_alarms, hits, _ = sk.roc_curve(labels, scores, drop_intermediate=False)
    at = np.abs(false_alarms - (1 - hits)).argmin()
    assert found["eer"] == pytest.approx((false_alarms[at] + 1 - hits[at]) / 2)


def test_clean_speech_has_only_false_alarms():
    scores, labels = np.array([0.1, 0.9, 0.2, 0.3]), np.zeros(4)
    found = detection(scores, scores > 0.5, labels)
    assert (found["false_alarms"], found["f1"], equal_error_rate(scores, labels)) == (
        0.25,
        None,
        None,
    )


def test_multiple_correlation_is_the_root_of_the_components_squared_correlations():
    rng = np.random.default_rng(0)
    embeddings = rng.standard_normal((200, 8)) * [9, 5, 1, 1, 1, 1, 1, 1]
    mos = embeddings[:, :3].sum(1) + 9 * rng.standard_normal(200)
    components = np.linalg.svd(embeddings - embeddings.mean(0))[0][:, :2].T
    expected = np.hypot(*(np.corrcoef(component, mos)[0, 1] for component in components))
    assert project(embeddings, mos).multiple_correlation == pytest.approx(expected)
