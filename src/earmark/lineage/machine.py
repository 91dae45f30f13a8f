"""This machine's hardware and codec libraries, with nothing that names it or its user."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any


def _models(pattern: str) -> list[str]:
    """As Linux lists them."""
    texts = (path.read_text() for path in sorted(Path("/proc").glob(pattern)))
    found = (re.search(r"^(?:model name|Model)\s*:\s*(.+)", text, re.MULTILINE) for text in texts)
    return [match[1] for match in found if match]


def this_machine() -> dict[str, Any]:
    import av
    import soundfile
    import soxr

    ffmpeg = {name: ".".join(map(str, parts)) for name, parts in av.library_versions.items()}
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": next(iter(_models("cpuinfo")), platform.processor()),
        "cores": os.cpu_count(),
        "gpus": _models("driver/nvidia/gpus/*/information"),
        "python": platform.python_version(),
        "earmark": version("earmark"),
        "codecs": {
            **{name: ffmpeg[name] for name in ("libavcodec", "libavformat", "libswresample")},
            "libsndfile": soundfile.__libsndfile_version__,
            "libsoxr": soxr.__libsoxr_version__,
        },
    }
