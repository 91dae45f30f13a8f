"""Results as files: short ones for `dvc metrics`, and full ones for the report."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from earmark.core.files import fingerprint, write_json

FORMAT_VERSION = 1


def _rounded(content: Any, digits: int) -> Any:
    match content:
        case float():
            return round(content, digits)
        case dict():
            return {key: _rounded(value, digits) for key, value in content.items()}
        case list():
            return [_rounded(value, digits) for value in content]
    return content


def content_hash(clips: Iterable[tuple[Any, ...]]) -> str:
    """Of a test set, from each clip's audio hash and labels. Names and order do not count."""
    return fingerprint(sorted(map(fingerprint, clips)))[:8]


def write_headline(path: Path, figures: dict[str, float | None], test_set: str) -> None:
    """A few flat keys, since `dvc metrics show` makes a column of each."""
    known = {name: value for name, value in figures.items() if value is not None}
    write_json(path, _rounded(known, 3) | {"test_set": test_set})


def write_results(path: Path, results: dict[str, Any]) -> None:
    """Figures are rounded. Settings are not, since a learning rate of 1e-5 would become 0."""
    settings = {key: value for key, value in results.items() if key.endswith("recipe")}
    write_json(path, {"format_version": FORMAT_VERSION} | _rounded(results, 4) | settings)
