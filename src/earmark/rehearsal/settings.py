"""From the `paper` profile's settings to the rehearsal's. Its stages all stay."""

from pathlib import Path
from typing import Any

from earmark.core.schema import merge, parse
from earmark.models.shared.base import Kind
from earmark.models.shared.encoders import EncoderConfig
from earmark.reporting.marks import REHEARSAL
from earmark.training.runs import LocalizerRun, MosRun, RunSettings

ENCODERS = Path("encoders")
"""A stand-in lies here under the last part of the real one's name."""
HEARD_SECONDS = 1.28
"""About as long as a stand-in clip."""
SET_UTTERANCES = 60
"""The fewest that give every class one."""
AUGMENTED_CLIPS = 64
"""The fewest that give a 15-neighbour test a held-out clip of each class."""


def _shortened(entry: dict[str, Any], schema: type[RunSettings], kind: Kind) -> dict[str, Any]:
    resolved = parse(schema, entry).resolve(kind, REHEARSAL)
    heard = {part: {"seconds": HEARD_SECONDS} for part in ("crop", "window")}
    changes: dict[str, Any] = {"training": {"epochs": 1, **heard}}
    if resolved.recipe.epoch_updates:
        changes["training"]["epoch_updates"] = 1
    if isinstance(encoder := getattr(resolved.config, "encoder", None), EncoderConfig):
        changes["network"] = {"encoder": {"name": (ENCODERS / Path(encoder.name).name).as_posix()}}
    if kind == "localizers":  # Every DAMOS checkpoint holds a copy of it.
        changes["network"]["intra_channels"] = 1
    return merge(entry, changes)


def rehearsal_params(paper: dict[str, Any], seeds: int) -> dict[str, Any]:
    """Each run keeps its first `seeds` seeds."""

    def each(section: str, **changes: Any) -> dict[str, Any]:
        return {name: entry | changes for name, entry in paper[section].items()}

    runs = {name: _shortened(run, MosRun, "mos") for name, run in paper["runs"].items()}
    return paper | {
        "profile": REHEARSAL,
        "threads": 1,
        "corpora": each("corpora", subset=True, stand_in=True),
        "augmented": each("augmented", count=AUGMENTED_CLIPS),
        "sets": each("sets", count=SET_UTTERANCES),
        "localizers": {
            name: _shortened(run, LocalizerRun, "localizers")
            for name, run in paper["localizers"].items()
        },
        "runs": {
            name: run | {"seed": parse(MosRun, run).seed[:seeds]} for name, run in runs.items()
        },
    }
