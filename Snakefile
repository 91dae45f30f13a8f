"""Schedules the graph of dvc.yaml in parallel: snakemake --cores N [stage ...].

DVC still decides what is stale, runs each stage and records it. Snakemake only orders the work,
through stamp files that are new on every run.
"""

import re
import shlex
import subprocess
import sys
import uuid
from pathlib import Path

import networkx
from dvc.repo import Repo

STAMPS = Path(".snakemake/stamps", uuid.uuid4().hex)
DVC = [sys.executable, "-m", "dvc", "--wait-for-lock"]

with Repo() as repo:
    # Every stage follows this one, so until it has run, all of them might be stale.
    if not workflow.output_settings.dryrun and repo.status(["check"]):
        if subprocess.run([*DVC, "repro", "--single-item", "check"]).returncode:
            sys.exit(1)
with Repo() as repo:
    graph = repo.index.graph  # An edge leads from a stage to one that it needs.
    changed = set(repo.status())
stale = {stage for stage in graph if stage.addressing in changed}
to_run = stale.union(*(networkx.ancestors(graph, stage) for stage in stale))


def rule_name(stage):
    return re.sub(r"\W", "_", stage.addressing)


def stamps(stages):
    return sorted(str(STAMPS / rule_name(stage)) for stage in stages if stage in to_run)


onsuccess:
    shell("rm -rf {STAMPS}")


rule all:
    input:
        stamps(graph),


for stage in graph:
    if stage in to_run:

        rule:
            name:
                rule_name(stage)
            input:
                stamps(graph.successors(stage)),
            output:
                touch(stamps([stage])[0]),
            threads: (stage.meta or {}).get("threads", 1)
            params:
                dvc=shlex.join(DVC),
                stage=stage.addressing,
            shell:
                "{params.dvc} repro --single-item {params.stage:q}"

    else:

        rule:
            name:
                rule_name(stage)
