"""From a reader's list of clips to a manifest: find each file, decode it and hash it."""

from pathlib import Path, PurePosixPath

import pandas as pd

from earmark.audio.loading import AudioError, find_audio, is_silent, load_audio
from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256
from earmark.core.parallel import parallel_map
from earmark.core.progress import note, track
from earmark.core.schema import Schema
from earmark.corpora.manifest import Corpus, CorpusInfo

_FILES_NAMED = 20
_FILES_WORTH_WORKERS = 500


class ReaderSettings(Schema):
    """What every entry under `corpora` has. A reader's `Settings` may add to it."""

    reader: str
    path: str
    subset: bool = False
    """Accept a copy that lacks files. Its title then says so."""


def list_audio(folder: Path) -> list[str]:
    """The paths of a folder's audio files, inside it."""
    if not folder.is_dir():
        raise EarmarkError(f"{folder} is not a folder")
    if paths := sorted(path.relative_to(folder).as_posix() for path in find_audio(folder)):
        return paths
    raise EarmarkError(f"{folder} holds no audio files")


def without_suffix(path: str) -> str:
    return str(PurePosixPath(path).with_suffix(""))


def titled(name: str, found: int, expected: int, subset: bool, re_encoded: bool = False) -> str:
    """The corpus's name, qualified where this copy is not the publisher's whole release."""
    remarks = ["re-encoded copy"] if re_encoded else []
    if found < expected:
        if not subset or not found:
            raise EarmarkError(
                f"{name} lacks {expected - found:,} of its {expected:,} files; "
                "complete it, or set 'subset: true' for it in params.yaml"
            )
        remarks.append(f"subset, {found:,} of {expected:,} files")
    return f"{name} ({'; '.join(remarks)})" if remarks else name


def match_audio(
    clips: pd.DataFrame, on_disk: dict[str, str], name: str, subset: bool
) -> tuple[pd.DataFrame, str]:
    """Join labelled clips to files by `id`, whatever their format now is, and title the result."""
    found = clips.assign(path=clips["id"].map(on_disk)).dropna(subset="path")
    re_encoded = any(not path.lower().endswith(".wav") for path in found["path"])
    return found, titled(name, len(found), len(clips), subset, re_encoded)


def _inspect(path: Path) -> tuple[str, int, str]:
    try:
        waveform = load_audio(path)
    except AudioError as error:
        return "", 0, str(error)
    return file_sha256(path), len(waveform), "silent" if is_silent(waveform) else ""


def scan(info: CorpusInfo, clips: pd.DataFrame, jobs: int | None = None) -> Corpus:
    """Add each clip's hash and length.

    A source of speech or noise loses its silent and unreadable files. In a rated corpus, where
    that would change the results, silence stays and an unreadable file is an error.
    """
    clips = clips.sort_values("id", ignore_index=True)
    paths = [Path(info.folder, path) for path in clips["path"]]
    jobs = jobs if len(paths) > _FILES_WORTH_WORKERS else 1
    inspected = track(parallel_map(_inspect, paths, jobs, 32), f"Reading {info.title}", len(paths))
    hashes, lengths, problems = zip(*inspected, strict=True)
    rated = info.labels != "none"
    left_out = {
        path: problem
        for path, problem in zip(clips["path"], problems, strict=True)
        if problem and not (rated and problem == "silent")
    }
    if left_out:
        lines = [f"\n  {path}: {problem}" for path, problem in left_out.items()]
        summary = f"{len(left_out):,} of {len(paths):,} files in {info.folder} cannot be used"
        if rated or len(left_out) == len(paths):
            raise EarmarkError(summary + "".join(lines[:_FILES_NAMED]))
        note(f"{summary}, and are left out{''.join(lines)}")
    clips = clips.assign(sha256=hashes, num_samples=lengths)
    usable = clips[~clips["path"].isin(list(left_out))].reset_index(drop=True)
    return Corpus(info.model_copy(update={"left_out": left_out}), usable)
