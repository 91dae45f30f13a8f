"""A reproducible pipeline for speech quality assessment."""

import importlib
from typing import Any

__all__ = ["EarmarkError", "locate", "score"]
_MODULES = {"EarmarkError": "core.errors", "locate": "scoring.api", "score": "scoring.api"}


def __getattr__(name: str) -> Any:
    """Exports load on first use, so that neither `--help` nor a stage depends on them."""
    if name not in _MODULES:
        raise AttributeError(f"module 'earmark' has no attribute '{name}'")
    return getattr(importlib.import_module(f"earmark.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
