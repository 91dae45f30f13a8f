"""A set as a PyTorch dataset, for training outside earmark."""

from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Dataset

from earmark.audio.frames import boundary_labels
from earmark.synthesis.storage import StoredSet

IGNORED_LABEL = -100
"""The label of padding, which `torch.nn.CrossEntropyLoss` skips."""


class PartialDistortionDataset(Dataset[dict[str, Any]]):
    """Items hold 16 kHz `audio`, 160 ms `labels` and `boundaries`, and the row's description."""

    def __init__(self, folder: Path | str, split: str | None = None) -> None:
        self.stored = StoredSet(folder, split)

    def __len__(self) -> int:
        return len(self.stored)

    def __getitem__(self, index: int) -> dict[str, Any]:
        row = self.stored.manifest.iloc[index]
        return {
            **row[["id", "speaker", "distortion", "num_samples"]],
            "spans": [span.tolist() for span in row["spans"]],
            "audio": torch.from_numpy(self.stored.audio(index)),
            "labels": torch.tensor(row["labels"], dtype=torch.long),
            "boundaries": torch.tensor(boundary_labels(row["labels"]), dtype=torch.long),
        }

    @staticmethod
    def collate(items: list[dict[str, Any]]) -> dict[str, Any]:
        """A `collate_fn` that pads audio with zeros and labels with `IGNORED_LABEL`."""
        batch: dict[str, Any] = {key: [item[key] for item in items] for key in items[0]}
        for key, fill in (("audio", 0), ("labels", IGNORED_LABEL), ("boundaries", IGNORED_LABEL)):
            batch[key] = pad_sequence(batch[key], batch_first=True, padding_value=fill)
        return batch
