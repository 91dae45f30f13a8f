"""From a reader's list of clips to a manifest: decode each file and hash it."""

import hashlib
from pathlib import Path

import pandas as pd

from earmark.audio.loading import AudioError, is_silent, load_audio
from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256
from earmark.core.parallel import parallel_map
from earmark.core.progress import note, track
from earmark.corpora.manifest import Corpus, CorpusInfo

_FILES_NAMED = 20
_FILES_WORTH_WORKERS = 500


def _inspect(path: Path) -> tuple[str, str, int, str]:
    try:
        waveform = load_audio(path)
    except AudioError as error:
        return "", "", 0, str(error)
    audio_hash = hashlib.sha256(waveform.data).hexdigest()[:16]
    return file_sha256(path), audio_hash, len(waveform), "silent" if is_silent(waveform) else ""


def scan(info: CorpusInfo, clips: pd.DataFrame, jobs: int | None = None) -> Corpus:
    """Add each clip's hash and length.

    A source of speech or noise loses its silent and unreadable files. In a labelled corpus, where
    that would change the results, silence stays and an unreadable file is an error.
    """
    clips = clips.sort_values("id", ignore_index=True)
    paths = [Path(info.folder, path) for path in clips["path"]]
    jobs = jobs if len(paths) > _FILES_WORTH_WORKERS else 1
    inspected = track(parallel_map(_inspect, paths, jobs, 32), f"Reading {info.title}", len(paths))
    hashes, audio_hashes, lengths, problems = zip(*inspected, strict=True)
    labelled = info.labels != "none" or "degradation" in clips
    left_out = {
        path: problem
        for path, problem in zip(clips["path"], problems, strict=True)
        if problem and not (labelled and problem == "silent")
    }
    if left_out:
        lines = [f"\n  {path}: {problem}" for path, problem in left_out.items()]
        summary = f"{len(left_out):,} of {len(paths):,} files in {info.folder} cannot be used"
        if labelled or len(left_out) == len(paths):
            raise EarmarkError(summary + "".join(lines[:_FILES_NAMED]))
        note(f"{summary}, and are left out{''.join(lines)}")
    clips = clips.assign(sha256=hashes, audio_hash=audio_hashes, num_samples=lengths)
    usable = clips[~clips["path"].isin(list(left_out))].reset_index(drop=True)
    return report_audio_in_two_splits(Corpus(info, usable).with_info(left_out=left_out))


def report_audio_in_two_splits(corpus: Corpus) -> Corpus:
    clips = corpus.clips
    if "split" not in clips:
        return corpus
    spread = clips[clips.groupby("audio_hash")["split"].transform("nunique") > 1]
    copies = [rows for _, rows in spread.groupby("audio_hash", sort=False)]
    if copies:
        lines = [" = ".join(rows["path"] + " (" + rows["split"] + ")") for rows in copies]
        summary = (
            f"warning: {corpus.info.title} has the same audio in two splits, {len(lines):,} in all"
        )
        note("\n  ".join([summary, *lines[:_FILES_NAMED]]))
    return corpus.with_info(in_two_splits=[rows["id"].tolist() for rows in copies])
