"""Training as the reference code does it: float32 PyTorch, and librosa for each item each time."""

from dataclasses import dataclass
from typing import Any

import librosa
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

from earmark.audio.units import SAMPLE_RATE, to_samples
from earmark.corpora.manifest import Corpus
from earmark.models.shared.base import Batch, Model, Outputs
from earmark.models.shared.recipe import Recipe, Window
from earmark.training.optimizing import build_optimizer, build_scheduler


class PlainCnn(nn.Module):
    """DNSMOS Pro's network, in the layer order and memory layout of its authors."""

    def __init__(self) -> None:
        super().__init__()

        def block(inputs: int, outputs: int, *after: nn.Module) -> list[nn.Module]:
            convolution = nn.Conv2d(inputs, outputs, 3, padding=1)
            return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(), *after]

        self.encoder = nn.Sequential(
            *block(1, 32, nn.Dropout(0.3)),
            *block(32, 32, nn.MaxPool2d(3), nn.Dropout(0.3)),
            *block(32, 64, nn.Dropout(0.3)),
            *block(64, 64, nn.AdaptiveMaxPool2d(1), nn.Flatten()),
        )
        hidden = [layer for _ in range(2) for layer in (nn.Linear(64, 64), nn.ReLU())]
        self.head = nn.Sequential(*hidden, nn.Linear(64, 2))

    def forward(self, batch: Batch) -> Outputs:
        embedding = self.encoder(batch.audio[:, None])
        mean, spread = self.head(embedding).unbind(1)
        deviation = (4 * functional.softplus(spread)).clamp(min=1e-6).sqrt()
        return {"mos": 2 * mean + 3, "mos_std": deviation, "embedding": embedding}


@dataclass
class Items:
    corpus: Corpus
    window: Window
    spectrogram: bool

    def __len__(self) -> int:
        return len(self.corpus.clips)

    def __getitem__(self, index: int) -> tuple[Any, int, Any]:
        row, size = self.corpus.clips.iloc[index], to_samples(self.window.seconds)
        audio = librosa.load(self.corpus.folder / row["path"], sr=SAMPLE_RATE)[0]
        spare = max(len(audio) - size, 0)
        starts = {"start": 0, "centre": spare // 2, "random": int(torch.randint(spare + 1, ()))}
        audio = audio[starts[self.window.anchor] :][:size]
        if self.window.pad == "repeat":
            audio = np.resize(audio, size)
        length, item = len(audio), np.pad(audio, (0, size - len(audio)))
        if self.spectrogram:
            magnitude = np.abs(librosa.stft(item, n_fft=320, hop_length=160))
            item = np.log10(magnitude.clip(1e-7, 1e7)).T
        return item, length, np.float32(row["mos"])


def _batch(items: list[Tensor]) -> Batch:
    return Batch(items[0], items[1], targets={"mos": items[2]})


class PlainTrainer:
    """`model` gives the loss, and is the network too unless that is DNSMOS Pro's."""

    def __init__(self, model: Model, recipe: Recipe, corpus: Corpus, spectrogram: bool) -> None:
        self.model, self.recipe = model, recipe
        self.network: Any = PlainCnn() if spectrogram else model
        train = Items(corpus.split("train"), recipe.crop, spectrogram)
        self.train = DataLoader(train, recipe.batch_size, shuffle=True)
        self.val = DataLoader(Items(corpus.split("val"), recipe.window, spectrogram), 8)
        self.optimizer = build_optimizer(self.network, recipe)
        self.scheduler = build_scheduler(self.optimizer, recipe, len(self.train))

    def train_epoch(self) -> None:
        self.network.train()
        for batch in map(_batch, self.train):
            self.optimizer.zero_grad()
            self.model.loss(self.network(batch), batch).backward()
            if self.recipe.max_gradient_norm:
                nn.utils.clip_grad_norm_(self.network.parameters(), self.recipe.max_gradient_norm)
            self.optimizer.step()
            self.scheduler.step()

    @torch.no_grad()
    def validate(self) -> list[float]:
        self.network.eval()
        return torch.cat([self.network(_batch(items))["mos"] for items in self.val]).tolist()
