"""Results as files: short ones for `dvc metrics`, and full ones for the report."""

from pathlib import Path
from typing import Any

from earmark.core.files import write_json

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


def write_headline(path: Path, figures: dict[str, float | None]) -> None:
    """A few flat keys, since `dvc metrics show` makes a column of each."""
    write_json(path, _rounded({k: v for k, v in figures.items() if v is not None}, 3))


def write_results(path: Path, results: dict[str, Any]) -> None:
    write_json(path, {"format_version": FORMAT_VERSION} | _rounded(results, 4))
