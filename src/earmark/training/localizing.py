"""A partial-distortion set as something to learn from."""

from dataclasses import dataclass
from pathlib import Path

from earmark.audio.frames import boundary_labels
from earmark.audio.units import Waveform
from earmark.core.files import file_sha256
from earmark.inference.windows import Clip
from earmark.synthesis.storage import MANIFEST, StoredSet
from earmark.training.frame_scores import frame_metrics, predict_frames
from earmark.training.tasks import Task


@dataclass(frozen=True)
class _StoredAudio:
    """Decodes only the part that is asked for."""

    stored: StoredSet
    index: int
    num_samples: int

    def __len__(self) -> int:
        return self.num_samples

    def __getitem__(self, part: slice) -> Waveform:
        return self.stored.audio(self.index, part.start, part.stop)


def labelled_clips(stored: StoredSet) -> list[Clip]:
    return [
        Clip(
            _StoredAudio(stored, row.Index, row.num_samples),
            {"labels": row.labels, "boundaries": boundary_labels(row.labels)},
        )
        for row in stored.manifest.itertuples()
    ]


def localizing_task(folder: Path) -> Task:
    stored = StoredSet(folder, "train")
    train, val = labelled_clips(stored), labelled_clips(StoredSet(folder, "val"))
    return Task(
        size=len(train),
        clip=train.__getitem__,
        validate=lambda engine, window: frame_metrics(predict_frames(engine, val, window))["frame"],
        description={
            "data": f"partial-distortion set of {stored.description['sources']['speech']['title']}",
            "labels": "synthesis",
            "data_sha256": file_sha256(folder / MANIFEST),
        },
    )
