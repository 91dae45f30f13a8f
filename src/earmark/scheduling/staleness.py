"""Which stages DVC would run. It is `dvc status`, with each shared file looked at only once."""

from functools import reduce
from pathlib import Path
from typing import Any

from dvc.dependency import ParamsDependency
from dvc.utils.serialize import load_path


class Staleness:
    def __init__(self) -> None:
        self._files: dict[tuple[str, str, bool], bool] = {}
        self._params: dict[str, Any] = {}

    def __call__(self, stage: Any) -> bool:
        inputs_changed = not stage.frozen and (
            stage.is_callback or stage.always_changed or any(map(self._changed, stage.deps))
        )
        return stage.changed_stage() or inputs_changed or any(map(self._changed, stage.outs))

    def _changed(self, entry: Any) -> bool:
        if isinstance(entry, ParamsDependency):
            return not self._same_values(entry) and bool(entry.status())
        key = entry.fs_path, str(entry.hash_info), entry.use_cache
        if key not in self._files:
            self._files[key] = bool(entry.status())
        return self._files[key]

    def _same_values(self, dep: Any) -> bool:
        """DVC would parse the whole file again for each stage."""
        if not dep.params or not Path(dep.fs_path).is_file():
            return False
        if dep.fs_path not in self._params:
            self._params[dep.fs_path] = load_path(dep.fs_path, dep.fs)
        content = self._params[dep.fs_path]
        try:
            values = {key: reduce(dict.__getitem__, key.split("."), content) for key in dep.params}
        except KeyError, TypeError:
            return False
        return values == dep.hash_info.value
