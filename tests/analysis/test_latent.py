import numpy as np
import pytest

from earmark.analysis.latent import project, separate
from earmark.core.errors import EarmarkError


def test_multiple_correlation_is_the_root_of_the_components_squared_correlations():
    rng = np.random.default_rng(0)
    embeddings = rng.standard_normal((200, 8)) * [9, 5, 1, 1, 1, 1, 1, 1]
    mos = embeddings[:, :3].sum(1) + 9 * rng.standard_normal(200)
    components = np.linalg.svd(embeddings - embeddings.mean(0))[0][:, :2].T
    expected = np.hypot(*(np.corrcoef(component, mos)[0, 1] for component in components))
    assert np.corrcoef(project(embeddings).fitted(mos), mos)[0, 1] == pytest.approx(expected)


def test_neighbours_can_tell_apart_classes_that_form_no_clusters():
    rng = np.random.default_rng(0)
    classes, angle = np.array(["inner", "outer"]).repeat(300), rng.uniform(0, 7, 600)
    rings = np.where(classes == "inner", 1, 2)[:, None] * np.stack(
        [np.cos(angle), np.sin(angle)], 1
    )
    found = separate(rings, classes)
    assert found.confusion.tolist() == [[90, 0], [0, 90]]
    assert found.nmi < 0.02 and abs(found.ari) < 0.02
    apart = separate(rings + 20 * (classes == "inner")[:, None], classes)
    assert (apart.nmi, apart.ari) == pytest.approx((1, 1))


def test_neighbours_are_tested_on_clips_that_they_have_not_seen():
    rng = np.random.default_rng(0)
    found = separate(rng.standard_normal((2000, 4)), rng.integers(10, size=2000))
    assert (found.votes == found.truth).mean() == pytest.approx(0.1, abs=0.04)


def test_too_few_clips_get_a_message():
    with pytest.raises(EarmarkError, match="too few clips"):
        separate(np.eye(6), np.array([0, 0, 0, 1, 1, 1]))
