import numpy as np
import onnxruntime
import pytest
import torch

from earmark.models.mos.dnsmos_p835 import DnsmosP835, DnsmosP835Config
from earmark.models.p835.calibration import calibrate, fit_calibration
from earmark.models.p835.weights import p835_file
from earmark.models.shared.base import Batch
from tests.signals import babble, white

RAW = np.linspace(1, 4, 30)


def test_from_microsofts_weights_it_starts_with_microsofts_scores():
    audio = (babble(9.01) + white(9.01, level=0.005))[None]
    raw = onnxruntime.InferenceSession(p835_file(False)).run(None, {"input_1": audio})[0][0]
    model = DnsmosP835.create(DnsmosP835Config(start_from="microsoft")).eval()
    with torch.no_grad():
        outputs = model(Batch(torch.from_numpy(audio), torch.tensor([audio.shape[1]])))
    expected = [calibrate(s, x, False) for s, x in zip(("SIG", "BAK", "OVRL"), raw, strict=True)]
    assert [outputs[s].item() for s in ("sig", "bak", "mos")] == pytest.approx(expected, abs=1e-4)


def test_the_fit_recovers_microsofts_polynomial():
    fitted = fit_calibration(RAW, calibrate("BAK", RAW, False))
    assert fitted == pytest.approx([-0.13166888, 1.60915514, -0.39604546])


@pytest.mark.parametrize("rated", [(RAW - 2) ** 2, 5 - RAW, -((RAW - 4.1) ** 2)])
def test_a_calibration_never_reorders_scores_even_beyond_those_it_saw(rated):
    model = DnsmosP835(DnsmosP835Config())
    model.calibrate({"raw_scores": np.tile(RAW, (3, 1)).T}, dict.fromkeys(model.scales, rated))
    assert (model._calibrated(torch.linspace(-5, 10, 50)[:, None]).diff(dim=0) > 0).all()
    assert model._calibrated(torch.tensor(RAW)[:, None]).mean() == pytest.approx(rated.mean())
