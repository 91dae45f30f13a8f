"""Paths that are safe to commit or export."""

import os
import re
from pathlib import PureWindowsPath
from typing import Any

_OUTSIDE = re.compile(r"[/~]|\.\./|[A-Za-z]:[\\/]")


def portable(content: Any) -> Any:
    """A path outside the workspace keeps only its last part, since the rest can name a user."""
    match content:
        case str() if _OUTSIDE.match(content):
            home = content.rstrip("/") == os.path.expanduser("~")
            return f"(outside)/{'' if home else PureWindowsPath(content).name}"
        case dict():
            return {portable(key): portable(value) for key, value in content.items()}
        case list():
            return [portable(value) for value in content]
    return content
