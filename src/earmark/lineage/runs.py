"""The runs of stages that DVC has recorded."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.scm import NoSCM

from earmark.core.errors import EarmarkError
from earmark.core.schema import parse_yaml, read_yaml

LOCK = Path("dvc.lock")


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")


def overlap(one: str, other: str) -> bool:
    return within(one, other) or within(other, one)


@dataclass(frozen=True)
class Run:
    command: str
    params: dict[str, Any]
    inputs: dict[str, str]
    """Each path's MD5, as are `outputs`. A folder's ends in '.dir'."""
    outputs: dict[str, str]

    @classmethod
    def from_lock(cls, entry: dict[str, Any]) -> Self:
        files = entry.get("params", {}).values()
        inputs, outputs = (
            {item["path"]: item.get("md5", "") for item in entry.get(side, [])}
            for side in ("deps", "outs")
        )
        params = {key: value for file in files for key, value in file.items()}
        return cls(entry["cmd"], params, inputs, outputs)

    @property
    def kind(self) -> str:
        """The stage's entry module, such as 'train'. A user's own stage has none."""
        return next(iter(self._words), "")

    @property
    def name(self) -> str:
        """Of the corpus, set, model or table."""
        return next(iter(self._words[1:]), "")

    @property
    def settings(self) -> dict[str, Any]:
        """The stage's own entry in params.yaml."""
        own = (value for key, value in self.params.items() if key.endswith(f".{self.name}"))
        return next(own, {})

    @property
    def _words(self) -> list[str]:
        return str(self.command).partition("earmark.stages ")[2].split()

    def output(self, folder: str) -> Path:
        """The output that is under data/<profile>/`folder`, or the same under reports/."""
        return next(Path(path) for path in self.outputs if Path(path).parts[2:3] == (folder,))


class Pipeline:
    """The stages that dvc.yaml has now. dvc.lock also keeps removed ones, and other profiles'."""

    def __init__(self) -> None:
        if not Path("dvc.yaml").exists():
            raise EarmarkError("there is no dvc.yaml here: run this at the top of a workspace")
        try:
            with Repo() as self.repo:
                # What `dvc add` tracks is hashed by the stages that read it.
                made = (stage for stage in self.repo.index.stages if not stage.is_data_source)
                self.stages = {stage.addressing: stage for stage in made}
        except DvcException as error:
            raise EarmarkError(f"DVC cannot read the graph: {error}") from None
        locked = read_yaml(LOCK).get("stages", {}) if LOCK.exists() else {}
        self._locked = {name: Run.from_lock(entry) for name, entry in locked.items()}
        self.runs = {
            name: run
            for name, stage in self.stages.items()
            if (run := self._locked.get(name))
            and any(out.def_path in run.outputs for out in stage.outs)
        }

    def all_runs(self) -> Iterator[Run]:
        """Also earlier ones, and those of other profiles, experiments and teammates."""
        yield from self._locked.values()
        for path in sorted(Path(self.repo.stage_cache.cache_dir).glob("*/*/*")):
            yield Run.from_lock(read_yaml(path))
        # What was pulled is in no run cache here.
        yield from {str(entry): Run.from_lock(entry) for entry in self._committed()}.values()

    def _committed(self) -> Iterator[dict[str, Any]]:
        """The entries of every dvc.lock in git's history."""
        if isinstance(scm := self.repo.scm, NoSCM) or scm.no_commits:
            return
        path = LOCK.resolve().relative_to(scm.root_dir).as_posix()
        trees = map(scm.get_fs, scm.list_all_commits())
        for text in {tree.cat_file(path) for tree in trees if tree.exists(path)}:
            yield from parse_yaml(text, f"a committed {LOCK}").get("stages", {}).values()

    def cached(self, md5: str) -> Path:
        return Path(self.repo.cache.local.oid_to_path(md5))
