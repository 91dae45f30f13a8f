"""`earmark.score` and `earmark.locate`: the commands' tables, as data frames."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.core.parallel import available_cores
from earmark.core.shipped import NAME
from earmark.scoring.arrays import Array
from earmark.scoring.choices import Choice
from earmark.scoring.locations import Locate, choose_unit
from earmark.scoring.running import run, run_here
from earmark.scoring.scores import Score
from earmark.scoring.sources import Source, expand
from earmark.scoring.tasks import Task
from earmark.scoring.views import Views

type PathLike = str | os.PathLike[str]
_WORTH_STARTING_WORKERS = 32
"""Clips. Each worker spends seconds importing torch, whereas this process keeps its model."""
_WORTH_LEAVING_THREADS, _MOST_THREADS = 500, 4
"""Clips, and cores. More threads would only wait for Python's lock."""


def score(
    audio: Any,
    sample_rate: int | None = None,
    *,
    model: PathLike = NAME,
    channel: int | None = None,
    per_channel: bool = False,
    jobs: int | None = None,
) -> pd.DataFrame:
    """Predict the MOS of all of each clip: a row for each, in the order given.

    `audio` is a file, a folder, an array, a tensor, or a list of these. An array needs
    `sample_rate`, and is one clip: its longer axis is time, and the other is channels.
    A clip that cannot be scored has the reason in `error`, and NaN for its scores.
    """
    task = Score(Choice.of(model), channel=channel, per_channel=per_channel)
    return _table(task, _sources(audio, sample_rate), jobs)


def locate(
    audio: Any,
    sample_rate: int | None = None,
    *,
    model: PathLike = NAME,
    call: bool = False,
    mos_model: PathLike | None = None,
    frames: bool = False,
    per_file: bool = False,
    threshold: float = 0.5,
    labels: PathLike | None = None,
    html: PathLike | None = None,
    channel: int | None = None,
    per_channel: bool = False,
    jobs: int | None = None,
) -> pd.DataFrame:
    """Find the damaged spans of each clip, or give a row for each 160 ms frame or each file.

    `audio` is as for `score`. With `call`, a healthy call's codec and band are not damage.
    `labels` and `html` are folders for Audacity label tracks and for pages.
    """
    sources = _sources(audio, sample_rate)
    task = Locate(
        Choice.of(model),
        Choice.of(mos_model) if mos_model else None,
        choose_unit(frames, per_file),
        threshold,
        Views.of(Path(labels) if labels else None, Path(html) if html else None, sources),
        call,
        channel=channel,
        per_channel=per_channel,
    )
    return _table(task, sources, jobs)


def _sources(audio: Any, sample_rate: int | None) -> list[Source]:
    is_one = isinstance(audio, str) or not isinstance(audio, Iterable)
    if hasattr(audio, "dtype") and getattr(audio.dtype, "kind", "f") not in "OU":
        is_one = True  # Samples, as opposed to a table's column of paths.
    sources: list[Source] = []
    for index, item in enumerate([audio] if is_one else audio):
        if isinstance(item, str | os.PathLike):
            sources += expand(Path(item))
        else:
            sources.append(Array.of(f"array {index}", item, sample_rate))
    if not sources:
        raise EarmarkError("there is no audio to score")
    return sources


def _table(task: Task, sources: list[Source], jobs: int | None) -> pd.DataFrame:
    if jobs is not None and jobs < 1:
        raise EarmarkError(f"jobs must be at least 1, and is {jobs}")
    threads_keep_up = task.suits_threads and (jobs or available_cores()) <= _MOST_THREADS
    enough = _WORTH_LEAVING_THREADS if threads_keep_up else _WORTH_STARTING_WORKERS
    outcomes = list((run_here if len(sources) < enough else run)(task, sources, jobs))
    rows = [row for outcome in outcomes for row in outcome.rows]
    # Arrow's strings cannot hold a file name that is not valid Unicode.
    with pd.option_context("mode.string_storage", "python"):
        return pd.DataFrame(rows, columns=outcomes[0].columns)
