"""The versions here that no Python package's own version gives."""

import platform
from importlib.metadata import version
from typing import Any


def software_here() -> dict[str, Any]:
    import av
    import soundfile
    import soxr

    ffmpeg = {name: ".".join(map(str, parts)) for name, parts in av.library_versions.items()}
    return {
        "python": platform.python_version(),
        "earmark": version("earmark"),
        "codecs": {
            **{name: ffmpeg[name] for name in ("libavcodec", "libavformat", "libswresample")},
            "libsndfile": soundfile.__libsndfile_version__,
            "libsoxr": soxr.__libsoxr_version__,
        },
    }
