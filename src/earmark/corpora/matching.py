"""Which file a table means, when it gives another folder, letter case or format, or none."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PureWindowsPath

from earmark.audio.loading import AUDIO_SUFFIXES
from earmark.core.errors import EarmarkError


def as_posix(name: str) -> str:
    """A path as either kind of system writes it, with forward slashes and no leading ./"""
    return PureWindowsPath(unicodedata.normalize("NFC", name)).as_posix()


def clip_id(name: str) -> str:
    """The path without an audio suffix, so that a re-encoded copy keeps its ids."""
    path = as_posix(name)
    stem, dot, suffix = path.rpartition(".")
    return stem if (dot + suffix).lower() in AUDIO_SUFFIXES else path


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
                same_name = PureWindowsPath(path).name == PureWindowsPath(name).name
                fits[shared, len(parts) == shared, same_case, same_name].append(path)
        if not fits:
            return None
        best = fits[max(fits)]
        if len(best) > 1:
            raise EarmarkError(
                f"'{name}' could be {best[0]} or {best[1]}; give its folder and suffix"
            )
        return best[0]
