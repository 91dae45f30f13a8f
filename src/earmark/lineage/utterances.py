"""The source files and drawn values behind a set's utterances."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.synthesis.storage import StoredSet
from earmark.synthesis.utterance import Utterance

_KEYS = {"noise_file": "noise", "room_file": "rooms"}


def files_used(plan: pd.DataFrame) -> pd.DataFrame:
    """A row for each use of a file, with the utterance's id and split, the role and the path."""
    uses = []
    for row in plan[["id", "split", "source", "steps"]].itertuples():
        uses.append((row.id, row.split, "speech", row.source))
        for values in (step["values"] for span in json.loads(row.steps) for step in span):
            uses += [(row.id, row.split, r, values[k]) for k, r in _KEYS.items() if values.get(k)]
    return pd.DataFrame(uses, columns=["id", "split", "role", "path"])


def describe_utterance(folder: Path, utterance_id: str) -> dict[str, Any]:
    stored = StoredSet(folder)
    rows = stored.manifest[stored.manifest["id"] == utterance_id]
    if rows.empty:
        first = stored.manifest["id"].iloc[0]
        raise EarmarkError(f"{folder} has no utterance '{utterance_id}'; its first is '{first}'")
    (row,) = rows.to_dict("records")
    drawn, sources = dict(vars(Utterance.from_row(row))), stored.description["sources"]
    spans = zip(drawn.pop("spans"), drawn.pop("steps"), strict=True)
    return drawn | {
        "spans": [{"start": start, "end": end, "steps": steps} for (start, end), steps in spans],
        "files": [
            {"role": use.role, "path": use.path}
            | {"corpus": sources[use.role]["title"], "licence": sources[use.role]["licence"]}
            for use in files_used(rows).drop_duplicates().itertuples()
        ],
        "shard": row["shard"],
        "set_fingerprint": stored.description["fingerprint"],
    }
