"""DVC's hashes, from the bytes themselves. DVC trusts a file whose size and time are unchanged."""

import json
import os
from pathlib import Path

from dvc_data.hashfile.hash import file_md5
from dvc_data.hashfile.hash_info import HashInfo
from dvc_data.hashfile.tree import Tree

from earmark.lineage.runs import Pipeline


def listing(pipeline: Pipeline, md5: str) -> dict[str, str]:
    """Each file's hash in a cached folder; nothing if that is no folder, or is not cached."""
    path = pipeline.cached(md5)
    if not md5.endswith(".dir") or not path.exists():
        return {}
    return {entry["relpath"]: entry["md5"] for entry in json.loads(path.read_bytes())}


class Hasher:
    """It reads each file once, under however many names it is linked."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._repo = pipeline.repo
        self._files: dict[tuple[int, int], str] = {}
        self._paths: dict[str, str] = {}

    def __call__(self, path: str) -> str:
        if path not in self._paths:
            self._paths[path] = self._folder(path) if os.path.isdir(path) else self._file(path)
        return self._paths[path]

    def files(self, folder: str) -> dict[str, str]:
        top = Path(os.path.abspath(folder))
        found = self._repo.dvcignore.find(self._repo.fs, str(top))
        return {Path(file).relative_to(top).as_posix(): self._file(file) for file in found}

    def _file(self, path: str) -> str:
        status = os.stat(path)
        if (key := (status.st_dev, status.st_ino)) not in self._files:
            self._files[key] = file_md5(path)
        return self._files[key]

    def _folder(self, path: str) -> str:
        tree = Tree()
        for name, md5 in self.files(path).items():
            tree.add(tuple(name.split("/")), None, HashInfo("md5", md5))
        tree.digest()
        return str(tree.oid)
