"""From a speaker or a source file to all that holds it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.core.schema import parse
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import MANIFEST, Corpus
from earmark.lineage.hashing import listing
from earmark.lineage.origins import SOURCE_STAGES
from earmark.lineage.recording import current_record
from earmark.lineage.runs import Pipeline, Run, within
from earmark.lineage.utterances import files_used
from earmark.synthesis.exclusions import named
from earmark.synthesis.sources import Folders, split_corpus
from earmark.synthesis.splits import Splitting
from earmark.synthesis.storage import PLAN

_DRAWING = {
    "plan": ("plans", PLAN),
    "proxy": ("corpora", MANIFEST),
    "augment": ("corpora", MANIFEST),
}
_DRAWING_AFRESH = {"teach": ("train", "val"), "train_diagnoser": ("train",)}
"""These keep no list of their draws, so they may hold any file of these splits."""
_TRAINING = ("train", "train_localizer", "train_diagnoser")


def drawn_table(run: Run) -> Path:
    folder, file = _DRAWING[run.kind]
    return run.output(folder) / file


@dataclass(frozen=True)
class Subject:
    """A speaker's or a file's audio, in each corpus that has a copy of it."""

    clips: dict[str, pd.DataFrame]
    corpora: dict[str, Corpus]

    @classmethod
    def find(cls, pipeline: Pipeline, name: str, only: str | None = None) -> Subject:
        runs = [run for run in pipeline.runs.values() if run.kind in SOURCE_STAGES]
        corpora = {run.name: Corpus.load(run.output("corpora")) for run in runs}
        hashes = set()
        for corpus in (c for key, c in corpora.items() if only in (None, key)):
            inside = Path(os.path.relpath(name, corpus.folder)).as_posix()
            hashes |= set(corpus.clips.loc[named(corpus.clips, [name, inside]), "audio_hash"])
        if not hashes:
            raise EarmarkError(f"{only or 'the corpora'}: no speaker or file is named '{name}'")
        found = {key: c.clips[c.clips["audio_hash"].isin(hashes)] for key, c in corpora.items()}
        return cls({key: clips for key, clips in found.items() if len(clips)}, corpora)

    def _not_excluded(self, run: Run, corpus: str) -> pd.DataFrame:
        excluded = run.params.get("splitting", {}).get("exclude", {}).get(corpus, [])
        return self.clips[corpus][~named(self.clips[corpus], list(map(str, excluded)))]

    def offered_to(self, run: Run) -> pd.DataFrame | None:
        """Its files, as ids, and their splits, among those that a run drew from afresh."""
        if run.kind not in _DRAWING_AFRESH:
            return None
        splitting, parts = parse(Splitting, run.params["splitting"], "splitting"), []
        read = {Path(path).name for path in run.inputs if Path(path).parent.name == "corpora"}
        for corpus in sorted(read & self.clips.keys()):
            clips, _ = split_corpus(self.corpora[corpus], splitting, "source", [])
            own = clips["path"].isin(self._not_excluded(run, corpus)["path"])
            parts.append(clips[own & clips["split"].isin(_DRAWING_AFRESH[run.kind])])
        rows = pd.concat(parts) if parts else pd.DataFrame()
        return None if rows.empty else rows.assign(id=rows["path"])

    def drawn_by(self, run: Run, table: Path | None = None) -> pd.DataFrame | None:
        """The ids and splits of the utterances that a run made from it.

        A made corpus keeps only each clip's speaker, so there these are the clips that may hold it.
        """
        if run.kind not in _DRAWING:
            return None
        parts = []
        for role in Folders._fields:
            corpus = run.settings.get(role, "")
            if (clips := self.clips.get(corpus)) is None:
                continue
            made = pd.read_parquet(table or drawn_table(run))
            if run.kind == "plan":
                uses = files_used(made)
                parts.append(uses[(uses["role"] == role) & uses["path"].isin(clips["path"])])
                continue
            left = self._not_excluded(run, corpus)
            speakers = made["group"].isin([*left["group"], *left["path"]]) | made["group"].isna()
            parts += [made[speakers] if role == "speech" else made] * (not left.empty)
        rows = pd.concat(parts)[["id", "split"]].drop_duplicates() if parts else None
        return None if rows is None or rows.empty else rows


def _by_split(rows: pd.DataFrame) -> dict[str, list[str]]:
    return {split: part["id"].tolist() for split, part in rows.groupby("split")}


def trace_forward(workspace: Workspace, pipeline: Pipeline, subject: Subject) -> dict[str, Any]:
    runs, graph = pipeline.runs, current_record(workspace, pipeline).graph
    holders = {
        name: rows for name, run in runs.items() if (rows := subject.drawn_by(run)) is not None
    }
    afresh = {
        name: rows for name, run in runs.items() if (rows := subject.offered_to(run)) is not None
    }
    starts = (
        holders
        | afresh
        | {
            name: subject.clips[run.name]
            for name, run in runs.items()
            if run.kind in SOURCE_STAGES and run.name in subject.clips
        }
    )
    reached: set[str] = set()
    for start, rows in starts.items():
        # No model has learnt from, or been chosen on, a clip of the test split.
        barred = (*_DRAWING, *(() if rows["split"].isin(["train", "val"]).any() else _TRAINING))
        barred += tuple(_DRAWING_AFRESH) if runs[start].kind in SOURCE_STAGES else ()
        seen, waiting = {start}, [start]
        while waiting:
            users = {n for n in graph.predecessors(waiting.pop()) if runs[n].kind not in barred}
            waiting += users - seen
            seen |= users
        reached |= seen

    def outputs(*folders: str) -> list[str]:
        paths = (path for name in reached for path in runs[name].outputs)
        return sorted(p for p in paths if any(within(p, folder) for folder in folders))

    return {
        "files": {corpus: clips["path"].tolist() for corpus, clips in subject.clips.items()},
        "utterances": {
            runs[n].name: _by_split(rows) for n, rows in holders.items() if runs[n].kind == "plan"
        },
        "clips_that_may_hold_it": {
            runs[n].name: _by_split(rows) for n, rows in holders.items() if runs[n].kind != "plan"
        },
        "stages_that_may_have_drawn_it": {name: _by_split(rows) for name, rows in afresh.items()},
        "models": outputs(*(workspace.data(kind).as_posix() for kind in ("localizers", "models"))),
        "figures": outputs(workspace.reports().as_posix()),
    }


def cached_objects(pipeline: Pipeline, subject: Subject) -> dict[str, str]:
    """Each object in DVC's cache that a run made from the subject, with the path that it had."""
    runs = list(pipeline.all_runs())
    sources = [run for run in runs if run.kind in SOURCE_STAGES and run.name in subject.clips]
    derived = [run for run in runs if _drew_on(pipeline, subject, run)]
    derived += [r for r in sources if subject.clips[r.name]["split"].notna().any()]
    while fresh := [run for run in runs if run not in derived and _follows(pipeline, run, derived)]:
        derived += fresh
    # An object that a clean run also made, such as a shard without this speaker, is clean.
    clean = _objects(pipeline, (run for run in runs if run not in derived))
    held = {md5: path for md5, path in _objects(pipeline, derived).items() if md5 not in clean}
    for run in sources:  # A generated corpus keeps its audio in the cache.
        paths = {f"{run.output('corpora')}/{path}" for path in subject.clips[run.name]["path"]}
        held |= {md5: path for md5, path in _objects(pipeline, [run]).items() if path in paths}
    places = {pipeline.cached(md5): path for md5, path in held.items()}
    return {os.path.relpath(place): path for place, path in places.items() if place.exists()}


def _drew_on(pipeline: Pipeline, subject: Subject, run: Run) -> bool:
    if run.kind not in _DRAWING:
        return subject.offered_to(run) is not None
    table = drawn_table(run)
    md5 = listing(pipeline, run.outputs[table.parent.as_posix()]).get(table.name)
    if md5 and pipeline.cached(md5).exists():
        return subject.drawn_by(run, pipeline.cached(md5)) is not None
    # With its table gone, nothing shows that what followed from it is clean.
    return any(run.settings.get(role) in subject.clips for role in Folders._fields)


def _follows(pipeline: Pipeline, run: Run, earlier: list[Run]) -> bool:
    """DVC keeps no listing of an input folder, so an old run may have read any version of it."""
    if run.kind in _DRAWING:
        return False
    current = pipeline.runs.values()
    for other in earlier:
        if run.kind in _DRAWING_AFRESH and other.kind in SOURCE_STAGES:
            continue
        if set(other.outputs.values()) & set(run.inputs.values()):
            return True
        folders = {parent.as_posix() for path in other.outputs for parent in Path(path).parents}
        if folders & run.inputs.keys() and (run not in current or other in current):
            return True
    return False


def _objects(pipeline: Pipeline, runs: Iterable[Run]) -> dict[str, str]:
    objects = {}
    for path, md5 in (output for run in runs for output in run.outputs.items()):
        objects[md5] = path
        objects |= {file: f"{path}/{name}" for name, file in listing(pipeline, md5).items()}
    return objects
