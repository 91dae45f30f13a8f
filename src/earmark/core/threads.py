"""How many threads a network runs on. Its sums are split among them, so they change its result."""

from typing import Any

DEFAULT_THREADS = 2


def pinned_threads(params: dict[str, Any]) -> int:
    return params.get("threads", DEFAULT_THREADS)
