"""A row of the plan: everything that one utterance is made from."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

import pyarrow as pa

from earmark.audio.frames import frame_labels
from earmark.audio.units import Span


class Step(TypedDict):
    """One effect on one span."""

    code: str
    seed: int
    values: dict[str, Any]


PLAN_COLUMNS = pa.schema(
    {
        "id": pa.string(),
        "split": pa.string(),
        "speaker": pa.string(),
        "distortion": pa.string(),
        "full": pa.bool_(),
        "source": pa.string(),
        "source_samples": pa.int64(),
        "offset": pa.int64(),
        "num_samples": pa.int64(),
        "gain_db": pa.float64(),
        "speech_rms": pa.float64(),
        "spans": pa.list_(pa.list_(pa.int64())),
        "steps": pa.string(),
        "labels": pa.list_(pa.int8()),
    }
)


@dataclass(frozen=True)
class Utterance:
    id: str
    split: str
    speaker: str
    distortion: str
    full: bool
    source: str
    source_samples: int
    offset: int
    num_samples: int
    gain_db: float
    speech_rms: float
    spans: list[Span]
    steps: list[list[Step]]
    """For each span, its effects in order."""

    def to_row(self) -> dict[str, Any]:
        labels = frame_labels(self.spans, self.num_samples).tolist()
        return vars(self) | {"steps": json.dumps(self.steps), "labels": labels}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Utterance:
        values = {name: row[name] for name in cls.__dataclass_fields__}
        values["spans"] = [(int(start), int(end)) for start, end in row["spans"]]
        values["steps"] = json.loads(row["steps"])
        return cls(**values)
