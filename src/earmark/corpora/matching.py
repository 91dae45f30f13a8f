"""Which file a table means, when it gives another folder, letter case or format, or none."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from earmark.audio.loading import AUDIO_SUFFIXES
from earmark.core.errors import EarmarkError


def as_posix(name: str) -> str:
    """A path as either kind of system writes it, with forward slashes and no leading ./"""
    return posixpath.normpath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def clip_id(name: str) -> str:
    """The path without an audio suffix, so that a re-encoded copy keeps its ids."""
    path = as_posix(name)
    stem, dot, suffix = path.rpartition(".")
    return stem if (dot + suffix).lower() in AUDIO_SUFFIXES else path


def clip_ids(names: Iterable[str]) -> list[str]:
    """Files that only their suffix tells apart, as in a test of codecs, keep it."""
    paths = [as_posix(name) for name in names]
    suffixes: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        if suffix := path.removeprefix(clip_id(path)).lower():
            suffixes[clip_id(path)].add(suffix)
    return [path if len(suffixes[clip_id(path)]) > 1 else clip_id(path) for path in paths]


def _parts(name: str) -> list[str]:
    return clip_id(name).casefold().split("/")


class FileIndex:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_stem: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for path in paths:
            parts = _parts(path)
            self._by_stem[parts[-1]].append((path, parts))

    def find(self, name: str) -> str | None:
        """The one path that ends in `name`, or in which `name` ends. The closest wins."""
        wanted = _parts(name)
        fits: dict[tuple[int | bool, ...], list[str]] = defaultdict(list)
        for path, parts in self._by_stem.get(wanted[-1], []):
            shared = min(len(parts), len(wanted))
            if parts[-shared:] == wanted[-shared:]:
                same_case = clip_id(path).split("/")[-shared:] == clip_id(name).split("/")[-shared:]
                fits[shared, len(parts) == shared, same_case].append(path)
        if not fits:
            return None
        best = fits[max(fits)]
        if len(best) > 1 and len(set(map(clip_id, best))) == 1:  # One clip in several formats.
            best = [path for path in best if path.endswith(posixpath.splitext(name)[1])] or best
        if len(best) > 1:
            raise EarmarkError(
                f"'{name}' could be {best[0]} or {best[1]}; give its folder and suffix"
            )
        return best[0]
