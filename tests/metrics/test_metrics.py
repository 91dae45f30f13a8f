import numpy as np
import pytest
from sklearn import metrics as sk

from earmark.metrics.agreement import agreement
from earmark.metrics.bootstrap import intervals
from earmark.metrics.detection import detection, equal_error_rate


def test_agreement_on_a_case_worked_by_hand():
    # One tie in the ratings, and 4 concordant pairs against 1 discordant.
    found = agreement([1, 2, 3, 4], [1, 3, 2, 3])
    expected = {"mse": 0.75, "lcc": 2.5 / 13.75**0.5, "srcc": 3 / 22.5**0.5, "ktau": 3 / 30**0.5}
    assert found == pytest.approx(expected)


def test_constant_predictions_have_no_correlation():
    assert agreement([3, 3, 3], [1, 2, 3])["lcc"] is None
    assert intervals([3, 3, 3], [1, 2, 3])["lcc"] is None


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
