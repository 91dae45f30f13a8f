"""Whether splits are apart, and whether sets are what their plans say."""

import hashlib
from collections.abc import Iterator

import numpy as np
import pandas as pd

from earmark.audio.units import to_pcm16
from earmark.core.registry import PLUGINS
from earmark.core.workspace import NONE, Workspace
from earmark.corpora.manifest import Corpus
from earmark.lineage.findings import Finding, some, verdict
from earmark.lineage.runs import Run
from earmark.lineage.utterances import files_used
from earmark.synthesis.priors import Priors
from earmark.synthesis.rendering import Renderer
from earmark.synthesis.sources import Folders
from earmark.synthesis.storage import PLAN, StoredSet
from earmark.synthesis.utterance import Utterance

_PCM_STEP = 2**-15


def _shared(rows: pd.DataFrame, key: str, shown: str) -> str:
    """The rows whose `key` is in more than one split."""
    spread = rows[rows.groupby(key)["split"].transform("nunique") > 1].sort_values(key)
    return some((spread[shown] + " (" + spread["split"] + ")").unique().tolist())


def _sources(workspace: Workspace, plan: Run) -> dict[str, Corpus]:
    names = {role: plan.settings[role] for role in Folders._fields if plan.settings[role] != NONE}
    return {role: Corpus.load(workspace.data("corpora", name)) for role, name in names.items()}


def corpus_leaks(run: Run) -> Iterator[Finding]:
    corpus = Corpus.load(folder := run.output("corpora"))
    if corpus.clips["split"].isna().all():
        return
    if corpus.info.split_origin in ("paper", "publisher") and corpus.info.in_two_splits:
        # A published split is kept as it is, or the figures would compare with nobody's.
        known = corpus.clips["id"].isin([i for ids in corpus.info.in_two_splits for i in ids])
        shared = _shared(corpus.clips[known], "audio_hash", "path")
        yield Finding("note", str(folder), f"its published split repeats audio: {shared}")
        corpus = Corpus(corpus.info, corpus.clips[~known])
    shared = _shared(corpus.clips, "audio_hash", "path")
    yield verdict(str(folder), shared and f"the same audio is in two splits: {shared}")


def set_leaks(workspace: Workspace, plan: Run) -> Iterator[Finding]:
    stored = StoredSet(workspace.data("sets", plan.name))
    subject, uses = str(stored.folder), files_used(stored.manifest)
    for role, corpus in _sources(workspace, plan).items():
        clips = corpus.clips[["path", "group", "audio_hash"]]
        used = uses[uses["role"] == role].merge(clips, on="path")
        shared = _shared(used, "audio_hash", "path")
        yield verdict(subject, shared and f"a file of {role} is in two splits: {shared}")
        unit = stored.description["sources"][role]["split_by"]
        if unit != "file":
            shared = _shared(used, "group", "group")
            yield verdict(subject, shared and f"a {unit} is in two splits: {shared}")
        elif shared := _shared(used, "group", "group"):
            yield Finding("note", subject, f"its {role} is split by file, so it shares {shared}")
    digests = [hashlib.sha256(stored.flac(row)).hexdigest() for row in range(len(stored))]
    shared = _shared(stored.manifest.assign(digest=digests), "digest", "id")
    yield verdict(subject, shared and f"the same audio is in two splits: {shared}")


def labels(workspace: Workspace, plan: Run) -> Iterator[Finding]:
    stored = StoredSet(workspace.data("sets", plan.name))
    planned = {r["id"]: r for r in pd.read_parquet(plan.output("plans") / PLAN).to_dict("records")}
    wrong = []
    for row in stored.manifest.to_dict("records"):
        utterance, drawn = Utterance.from_row(row), planned.pop(row["id"], None)
        as_planned = drawn is not None and utterance == Utterance.from_row(drawn)
        if not as_planned or row["labels"].tolist() != utterance.to_row()["labels"]:
            wrong.append(row["id"])
    ids = some([*wrong, *planned])
    yield verdict(str(stored.folder), ids and f"the row or labels of {ids} are not the plan's")


def rendering(workspace: Workspace, plan: Run, sample: int) -> Iterator[Finding]:
    """The sample takes from each class in turn."""
    stored, sources = StoredSet(workspace.data("sets", plan.name)), _sources(workspace, plan)
    folders = Folders(**{role: corpus.folder for role, corpus in sources.items()})
    renderer = Renderer(Priors(stored.description["priors"], PLUGINS), folders)
    shuffled = stored.manifest.sample(frac=1, random_state=0)
    turns = shuffled.groupby("distortion").cumcount().sort_values(kind="stable")
    rows = shuffled.loc[turns.index[:sample]]
    for use in files_used(rows).itertuples():
        (sources[use.role].folder / use.path).stat()  # Absent audio is no broken link.
    for index, row in rows.to_dict("index").items():
        again = to_pcm16(renderer.render(Utterance.from_row(row))) * _PCM_STEP
        kept = stored.audio(index)
        # Another processor may round a sample the other way.
        same = again.shape == kept.shape and np.abs(again - kept).max() <= _PCM_STEP
        yield verdict(f"{stored.folder}:{row['id']}", "renders differently now" * (not same))
