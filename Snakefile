"""Schedules the graph of dvc.yaml in parallel: snakemake --cores N [stage ...].

DVC still decides what is stale, runs each stage and records it. Snakemake only orders the work,
through stamp files that are new on every run. See docs/cluster.md.
"""

from earmark.core.errors import exit_on_error
from earmark.scheduling.rules import Schedule

with exit_on_error():
    schedule = Schedule(config, workflow.resource_settings.cores or 1, workflow.output_settings.dryrun)
workflow.register_resource("gpus", schedule.gpus)


onstart:
    schedule.session.stop_jobs_on_signal()


for planned in schedule.rules:
    if planned.stamp:

        rule:
            name:
                planned.name
            input:
                planned.inputs,
            output:
                touch(planned.stamp),
            threads: planned.slots
            resources:
                gpus=planned.gpus,
            params:
                command=planned.command,
            shell:
                "{params.command}"

    else:

        rule:
            name:
                planned.name
            input:
                planned.inputs or "dvc.yaml",  # Snakemake would run a rule that needs nothing.
