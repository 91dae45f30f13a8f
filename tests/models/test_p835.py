import numpy as np
import onnxruntime
import pytest
import torch

from earmark.models.p835 import scorer, windows
from earmark.models.p835.fast_layers import SparseConvolutions
from earmark.models.p835.networks import P808, P835, Stage
from earmark.models.p835.weights import load_p808, load_p835, p835_file
from earmark.models.p835.windows import HOP, WINDOW
from tests.signals import reference_signal


@pytest.fixture(scope="module")
def signal():
    return torch.from_numpy(reference_signal()[:WINDOW])[None]


@pytest.mark.parametrize(
    ("load", "expected"),
    [
        (load_p835, [1.166109, 1.025947, 1.007061]),
        (lambda: load_p835(personalized=True), [2.998517, 1.956358, 1.994144]),
        (load_p808, [2.357573]),
    ],
)
def test_networks_give_the_published_models_outputs(signal, load, expected):
    with torch.no_grad():
        assert load()(signal)[0].tolist() == pytest.approx(expected, abs=2e-5)


@pytest.mark.parametrize(("kind", "parameters"), [(P835, 287_267), (P808, 54_945)])
def test_every_parameter_is_trainable(signal, kind, parameters):
    torch.manual_seed(0)
    network = kind()
    network(signal[:, :4000]).sum().backward()
    assert sum(parameter.numel() for parameter in network.parameters()) == parameters
    assert all(parameter.grad.abs().sum() > 0 for parameter in network.parameters())


@pytest.mark.parametrize(
    ("seconds", "hops", "scored"),
    [
        (1, 7, 7), (3, 3, 3), (5, 1, 1), (8, 7, 7), (9, 9, 7), (9.01, 1, 1), (10.99, 1, 1),
        (11, 2, 2), (15, 6, 6), (20, 11, 7), (30, 21, 7), (34, 25, 8), (60, 51, 34),
        (600, 591, 570),
    ],
)  # fmt: skip
def test_official_windows_are_the_scripts(seconds, hops, scored):
    clip = windows.double_to_fill(np.zeros(round(seconds * 16000), np.float32))
    assert windows.official_hops(len(clip)) == hops
    assert len(windows.official_starts(hops)) == scored


@pytest.mark.parametrize("length", [WINDOW, WINDOW + 1, WINDOW + HOP, 35 * HOP, 130 * HOP + 77])
def test_covering_windows_reach_both_ends_without_a_gap(length):
    starts = windows.covering_starts(length, length)
    assert (starts[0], starts[-1] + WINDOW) == (0, length)
    assert all(0 < step <= HOP for step in np.diff(starts))


@pytest.mark.parametrize("shape", [(1, 2, 2), (3, 7, 5), (2, 31, 161)])
@pytest.mark.parametrize(
    ("channels", "pool"), [((1, 128, 64, 64, 32), 2), ((1, 32), 2), ((32, 32, 64), 1)]
)
@pytest.mark.parametrize("bias", [-9, 0, 1], ids=["all zeros", "mixed", "no zeros"])
@pytest.mark.parametrize("reduced", [False, True])
def test_sparse_layers_equal_plain_ones(shape, channels, pool, bias, reduced):
    torch.manual_seed(0)
    stage = Stage(*channels, pool=pool).requires_grad_(False)
    for layer in stage.convolutions:
        layer.weight /= 1 + 9 * bias**2
        layer.bias += bias
    maps = torch.randn(shape[0], channels[0], *shape[1:])
    maps = maps if channels[0] == 1 else maps.relu()
    found = SparseConvolutions(stage.convolutions, pool, reduced)(maps)
    for layer in stage.convolutions:
        if reduced and layer.in_channels >= 64:
            layer.weight.copy_(layer.weight.half())
    torch.testing.assert_close(found, stage(maps), atol=1e-5, rtol=0)


def bursts(length):
    """Tones that come and go, so that no two windows score alike."""
    rng = np.random.default_rng(0)
    level, pitch = np.repeat(rng.random((2, length // 1500 + 1)), 1500, 1)[:, :length]
    tone = np.sin(np.cumsum(0.05 + 0.3 * pitch)) * level**4
    return (0.3 * tone + 0.002 * rng.standard_normal(length)).astype(np.float32)


@pytest.mark.parametrize(
    "period",
    [15 * HOP, 2 * HOP + 160, HOP + 80],
    ids=["plain clip", "odd period", "period off the frames"],
)
def test_shared_windows_score_as_they_do_alone(period, monkeypatch):
    monkeypatch.setattr(scorer, "_WINDOWS_PER_RUN", 3)
    clip = np.resize(bursts(period), 15 * HOP)
    clip[HOP // 2] += 50 * (period == len(clip))  # The first window's peak is then its own.
    starts = [0, HOP, 2 * HOP, 3 * HOP, 4 * HOP + 123][: 5 if period == len(clip) else 2]
    p808 = load_p808()
    scores = scorer.WindowScorer(load_p835(), p808)(clip, starts, period)

    alone = np.stack([clip[start : start + WINDOW] for start in starts])
    session = onnxruntime.InferenceSession(p835_file(False))
    expected = [session.run(None, {"input_1": window[None]})[0][0] for window in alone]
    np.testing.assert_allclose(scores[:, :3], expected, atol=5e-5)
    np.testing.assert_allclose(scores[:, 3:], p808(torch.from_numpy(alone)).detach(), atol=5e-5)
