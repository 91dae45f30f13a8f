"""The room responses of OpenSLR 26 and 28, which the DNS Challenge also ships."""

import re
from pathlib import PurePosixPath

import pandas as pd

MEASURED, SIMULATED = "real_rirs_isotropic_noises", "simulated_rirs"
_MEASURED_ROOM = re.compile(
    r"(RVB2014)_type\d_rir_([^_]+)|(RWCP)_type\d_rir_[^_]+_([^_]+)"
    r"|(air)_type\d_air_(?:binaural|phone)_(?:BT_)?([^_]+)"
)


def _room(file: PurePosixPath) -> str | None:
    if re.fullmatch(r"Room\d+", file.parent.name):
        return "/".join(file.parts[-3:-1])
    match = _MEASURED_ROOM.match(file.stem)
    return "/".join(filter(None, match.groups())) if match else None


def responses(paths: list[str]) -> pd.DataFrame:
    """Those of `paths` that are not the noises stored among them, each with its room."""
    files = [
        file
        for file in map(PurePosixPath, paths)
        if "_noise_" not in file.name and "pointsource_noises" not in file.parts
    ]
    names = list(map(str, files))
    return pd.DataFrame({"id": names, "path": names, "group": list(map(_room, files))})
