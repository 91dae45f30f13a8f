"""Whether the files, parameters and commands are those that dvc.lock records."""

import os
from collections.abc import Iterator

from dvc.dependency import ParamsDependency

from earmark.lineage.findings import Finding, some, verdict
from earmark.lineage.hashing import Hasher, listing
from earmark.lineage.runs import Pipeline, overlap


class LockChecks:
    """`hashes` comes first, since it finds which outputs are absent."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._hash = pipeline, Hasher(pipeline)
        self._made = {p: md5 for run in pipeline.runs.values() for p, md5 in run.outputs.items()}
        self._absent: list[str] = []

    def hashes(self) -> Iterator[Finding]:
        for path, md5 in self._made.items():
            finding = self._output(path, md5)
            self._absent += [path] * (finding.verdict == "unchecked")
            yield finding

    def _output(self, path: str, md5: str) -> Finding:
        if not os.path.exists(path):
            return Finding("unchecked", path, "is absent")
        if self._hash(path) == md5:
            return Finding("ok", path)
        if not (recorded := listing(self._pipeline, md5)) or not os.path.isdir(path):
            return Finding("broken", path, "differs from its hash in dvc.lock")
        found = self._hash.files(path)
        changed = sorted(f"{path}/{name}" for name in found if found[name] != recorded.get(name))
        if changed:
            return Finding("broken", some(changed), "differs from its hash in dvc.lock")
        return Finding("unchecked", path, f"lacks {some(sorted(recorded.keys() - found.keys()))}")

    def staleness(self) -> Iterator[Finding]:
        if not self._pipeline.runs:
            yield Finding("unchecked", "dvc.lock", "no stage has run in this profile")
            return
        for name, stage in self._pipeline.stages.items():
            if (run := self._pipeline.runs.get(name)) is None:
                yield Finding("unchecked", name, "has not run in this profile")
                continue
            changed, absent = ["its command"] * (stage.cmd != run.command), []
            for dep in stage.deps:
                path = dep.def_path
                if isinstance(dep, ParamsDependency):
                    changed += [key for keys in dep.status().values() for key in keys]
                elif path in self._made:
                    changed += [path] * (self._made[path] != run.inputs.get(path))
                elif not os.path.exists(path) or any(overlap(path, a) for a in self._absent):
                    absent.append(path)
                elif self._hash(path) != run.inputs.get(path):
                    changed.append(path)
            if absent and not changed:
                yield Finding("unchecked", name, f"all or part of {some(absent)} is absent")
            else:
                yield verdict(name, f"{some(changed)} changed since it ran" * bool(changed))
