"""Rules that tell, from a file's path, which speaker, recording or room it belongs to."""

import re
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import AfterValidator

from earmark.core.errors import EarmarkError

_NAMED_RULES = ("auto", "folder", "top_folder", "file")
_KNOWN_NAMES = (
    re.compile(r"(\d+)-\d+-\d{4}"),  # LibriSpeech: speaker-chapter-utterance
    re.compile(r"\d-(\d+)-[A-Z]-\d+"),  # ESC-50: fold-recording-take-class
)


def _check(rule: str) -> str:
    try:
        if rule in _NAMED_RULES or re.compile(rule).groups == 1:
            return rule
    except re.error:
        pass
    raise ValueError(f"must be {', '.join(_NAMED_RULES)}, or a regular expression with one (group)")


type GroupRule = Annotated[str, AfterValidator(_check)]


def groups(paths: list[str], rule: str) -> list[str | None]:
    """Each path's group, or None where the rule leaves it unknown."""
    files = [PurePosixPath(path) for path in paths]
    if rule == "auto":
        # Folders that hold everything, such as wav48/, tell no files apart.
        shared = 0
        while len({file.parts[: shared + 1] for file in files}) == 1 < len(files):
            shared += 1
        return [_by_known_name(file) or _top_folder(file, shared) for file in files]
    if rule == "top_folder":
        return [_top_folder(file, 0) for file in files]
    if rule == "folder":
        return [str(file.parent) for file in files]
    if rule == "file":
        return [None] * len(files)
    return [_by_pattern(path, rule) for path in paths]


def _by_known_name(file: PurePosixPath) -> str | None:
    matches = (pattern.fullmatch(file.stem) for pattern in _KNOWN_NAMES)
    return next((match[1] for match in matches if match), None)


def _top_folder(file: PurePosixPath, depth: int) -> str | None:
    return file.parts[depth] if len(file.parts) > depth + 1 else None


def _by_pattern(path: str, pattern: str) -> str:
    if match := re.search(pattern, path):
        return match[1]
    raise EarmarkError(f"the group rule '{pattern}' does not match {path}")
