"""Letting open audio reach a DVC remote while restricted audio stays here.

DVC cannot choose `push:` for each corpus, so no output that may hold restricted audio is pushed.
One that turns out to be open gets a twin that is. DVC stores by content, so pushing the twin is
all that `dvc pull` needs to restore the original.
"""

import os
import shutil
from pathlib import Path

from earmark.core.files import write_text

_WITHHELD = "This holds restricted audio, so dvc push leaves it out.\n"


def _link(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # Not every file system has hard links.
        shutil.copyfile(source, target)


def make_twin(original: Path, twin: Path, restricted: bool) -> None:
    twin.parent.mkdir(parents=True, exist_ok=True)
    if restricted:
        write_text(twin, _WITHHELD)
    elif original.is_dir():
        shutil.copytree(original, twin, copy_function=_link)
    else:
        _link(original, twin)
