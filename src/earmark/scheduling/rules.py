"""DVC's graph as Snakemake's rules: one for each stage, with work only if it may be stale."""

import os
import shlex
import subprocess
import sys
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import networkx
from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.repo.reproduce import get_active_graph

from earmark.core.errors import EarmarkError
from earmark.core.progress import note
from earmark.core.schema import parse, unknown
from earmark.core.threads import pinned_threads
from earmark.core.workspace import Workspace
from earmark.scheduling import slurm
from earmark.scheduling.job import Job
from earmark.scheduling.session import Session
from earmark.scheduling.settings import Needs, Site
from earmark.scheduling.staleness import Staleness

_CHECK = "check"


@dataclass(frozen=True)
class Rule:
    name: str
    inputs: list[str] = field(default_factory=list)
    stamp: str = ""
    """Empty in a rule that only gathers others, or whose stage is up to date."""
    command: str = ""
    slots: int = 1
    """Of Snakemake's `--cores`: cores here, and jobs on Slurm."""
    gpus: int = 0


def _group(stage: str) -> str:
    return stage.partition("@")[0]


class Schedule:
    def __init__(self, config: dict[str, Any], slots: int, dry_run: bool) -> None:
        self._site = parse(Site, config, "pipeline/slurm/site.yaml") if config else None
        self._slots, self._dry_run = slots, dry_run
        self.session = Session()
        if not dry_run:
            self.session.open()
            if self._site:
                slurm.cancel(slurm.workspace_tag())  # Left by a run whose every process was killed.
        try:
            with Repo(_wait_for_lock=True) as repo:
                with repo.lock:
                    graph = get_active_graph(repo.index.graph)
                self.rules = self._rules(graph, self._to_run(graph))
        except DvcException as error:
            raise EarmarkError(f"DVC cannot read the graph: {error}") from None

    @cached_property
    def _devices(self) -> list[str]:
        if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
            return [device for device in visible.replace(",", " ").split() if device != "-1"]
        import torch

        return list(map(str, range(torch.cuda.device_count())))

    @property
    def gpus(self) -> int:
        return len(self._devices) if any(rule.gpus for rule in self.rules) else 0

    @cached_property
    def _pinned_threads(self) -> int:
        return pinned_threads(Workspace().params)

    def _to_run(self, graph: Any) -> set[Any]:
        """Every stage follows `check`, so it runs first: until then, all of them may be stale."""
        checks = [stage for stage in graph if stage.addressing == _CHECK and Staleness()(stage)]
        if checks and self._dry_run:
            note(f"{_CHECK} is stale, and may make more stages stale than a dry run can list")
        elif checks:
            job = self._job(_CHECK)
            if subprocess.call(self._command(job), shell=True):
                raise SystemExit(1)
        stale = set(filter(Staleness(), set(graph) - set(checks)))
        following = (networkx.ancestors(graph, stage) for stage in stale)
        return stale.union(checks * self._dry_run, *following)

    def _rules(self, graph: Any, to_run: set[Any]) -> list[Rule]:
        def stamps(stages: Any) -> list[str]:
            files = (self.session.file("done", s.addressing) for s in stages if s in to_run)
            return sorted(map(str, files))

        names = [stage.addressing for stage in graph]
        groups = [group for group in dict.fromkeys(map(_group, names)) if group not in names]
        for name in self._site.stages if self._site else []:
            if name not in (*groups, *names):
                note(f"warning: site.yaml, stages: {unknown('stage', name, groups)}")
        rules = [Rule("all", stamps(graph))]
        rules += [Rule(g, stamps(s for s in graph if _group(s.addressing) == g)) for g in groups]
        for stage in graph:
            # An edge leads from a stage to one that it needs.
            rule = Rule(stage.addressing, stamps(graph.successors(stage)))
            if stage in to_run:
                rule = self._with_work(replace(rule, stamp=stamps([stage])[0]), stage)
            rules.append(rule)
        return rules

    def _with_work(self, rule: Rule, stage: Any) -> Rule:
        site, job = self._site, self._job(rule.name)
        # A user's own stage may keep anything in its meta.
        meta = stage.meta if isinstance(stage.meta, dict) else {}
        given = {key: value for key, value in meta.items() if key in Needs.model_fields}
        if site:
            given |= site.stages.get(_group(rule.name), {}) | site.stages.get(rule.name, {})
        needs = parse(Needs, given, rule.name)
        threads = self._pinned_threads if needs.threads == "pinned" else needs.threads
        slots = 1
        if not site:
            slots = min(threads, self._slots)
            confined = needs.threads == "pinned" and slots < threads
            devices = self._devices if needs.gpu else []
            job = replace(job, threads=slots, confined=confined, devices=devices)
        elif not needs.local:
            if needs.parts > 1 and "parts" not in meta:
                raise EarmarkError(f"{rule.name}.parts: this stage cannot be split")
            slots = min(needs.parts, self._slots)
            job = replace(
                job,
                threads=min(threads, site.max_threads),
                srun=site.srun_options(needs),
                minutes=min(needs.minutes, site.max_minutes),
                max_minutes=site.max_minutes,
                resubmissions=site.resubmissions,
                parts=slots,
                outputs=[out.fs_path for out in stage.outs],
            )
        slots = self._slots if needs.alone else slots
        return replace(rule, command=self._command(job), slots=slots, gpus=int(bool(job.devices)))

    def _job(self, stage: str) -> Job:
        return Job(stage, str(self.session.lifeline), str(self.session.launcher))

    def _command(self, job: Job) -> str:
        path = self.session.file("json", job.stage)
        if not self._dry_run:
            job.save(path)
        return shlex.join([sys.executable, "-m", "earmark.scheduling.job", str(path)])
