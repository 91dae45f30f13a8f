"""DNSMOS P.835 (Reddy et al., 2022), to be trained on a corpus with SIG, BAK and OVRL."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from earmark.audio.frames import FRAME_SAMPLES
from earmark.core.schema import Schema
from earmark.models.p835.calibration import STANDARD, fit_calibration
from earmark.models.p835.networks import P835
from earmark.models.p835.weights import load_p835
from earmark.models.p835.windows import WINDOW_SECONDS
from earmark.models.shared.base import Batch, Model, Outputs


class DnsmosP835Config(Schema):
    start_from: Literal["scratch", "microsoft"] = "scratch"
    freeze_first_stage: bool = False
    """Its four convolutions are 98% of the work, so this makes training three times cheaper."""


class DnsmosP835(Model):
    Config = DnsmosP835Config
    scales = ("sig", "bak", "mos")
    calibrates = True
    # Only the window is published.
    paper_recipe: ClassVar[dict[str, Any]] = {
        "learning_rate": 1e-4,
        "epochs": 100,
        "patience": 10,
        "batch_size": 8,
        "accumulate": 4,
        "crop": {"seconds": WINDOW_SECONDS, "anchor": "random", "pad": "repeat"},
        "window": {"seconds": WINDOW_SECONDS, "anchor": "all", "pad": "repeat"},
        "select_by": "lcc",
    }
    polynomials: Tensor
    """Scales x 3 coefficients."""
    fitted_range: Tensor
    """The least and the greatest raw scores x scales."""

    def __init__(self, config: DnsmosP835Config) -> None:
        super().__init__(config)
        self.network = P835().to(memory_format=torch.channels_last)
        self.network.transform.requires_grad_(False)
        self.network.body.stages[0].requires_grad_(not config.freeze_first_stage)
        self.register_buffer("polynomials", torch.tensor([[0.0, 1, 0]] * 3))
        self.register_buffer("fitted_range", torch.tensor([[-torch.inf] * 3, [torch.inf] * 3]))

    @classmethod
    def create(cls, config: DnsmosP835Config, localizer: Model | None = None) -> Self:
        model = cls(config)
        if config.start_from == "microsoft":
            model.network.load_state_dict(load_p835().state_dict())
            model.polynomials.copy_(torch.tensor([STANDARD[s] for s in ("SIG", "BAK", "OVRL")]))
            return model
        # With no batch norm, torch's default weights lose the signal over ten layers.
        layers = [m for m in model.modules() if isinstance(m, nn.Conv2d | nn.Linear)]
        for layer in layers[:-1]:
            nn.init.kaiming_normal_(layer.weight)
        with torch.no_grad():
            layers[0].weight.div_(10)  # Log powers reach -12.
            layers[-1].get_parameter("bias").fill_(3)
        return model

    def _embed(self, audio: Tensor) -> Tensor:
        audio = audio.repeat(1, -(-FRAME_SAMPLES // audio.shape[1]))  # The pools need some rows.
        with torch.autocast(audio.device.type, enabled=False):
            features = self.network.features(audio)
        return self.network.body.embed(self.network.body.stages(features)).float()

    def _calibrated(self, raw: Tensor) -> Tensor:
        """Beyond the scores that it was fitted to, a polynomial goes on along its tangent."""
        square, slope, offset = self.polynomials.T
        near = raw.clamp(*self.fitted_range)
        return square * near * (2 * raw - near) + slope * raw + offset

    def forward(self, batch: Batch) -> Outputs:
        # One clip at a time keeps padding out of the maximum, and the wide maps small.
        clips = zip(batch.audio, batch.lengths.tolist(), strict=True)
        embedding = torch.cat([self._embed(audio[None, :length]) for audio, length in clips])
        with torch.autocast(embedding.device.type, enabled=False):
            raw = self.network.body.dense(embedding)
        scores = dict(zip(self.scales, self._calibrated(raw).unbind(1), strict=True))
        return scores | {"raw_scores": raw, "embedding": embedding}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        errors = [functional.mse_loss(outputs[s], batch.targets[s]) for s in self.scales]
        return torch.stack(errors).mean()

    def calibrate(
        self, outputs: Mapping[str, NDArray[Any]], ratings: Mapping[str, NDArray[Any]]
    ) -> None:
        for index, (scale, raw) in enumerate(
            zip(self.scales, outputs["raw_scores"].T, strict=True)
        ):
            self.polynomials[index] = torch.from_numpy(fit_calibration(raw, ratings[scale]))
            self.fitted_range[:, index] = torch.tensor([raw.min(), raw.max()])


MODEL = DnsmosP835
