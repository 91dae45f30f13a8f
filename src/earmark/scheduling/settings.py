"""What a stage needs, from its `meta` in dvc.yaml, and what a cluster offers."""

from typing import Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from earmark.core.schema import Schema


class Needs(Schema):
    threads: PositiveInt | Literal["pinned"] = 1
    """'pinned' is `threads` of params.yaml."""
    gpu: bool = False
    memory_gb: PositiveFloat = 4
    minutes: PositiveInt = 60
    parts: PositiveInt = 1
    """Slurm jobs that share the work. Each gets its number and this count after the command."""
    local: bool = False
    """It needs the internet or is not worth a job, so it stays off Slurm."""
    alone: bool = False
    """It reads dvc.lock, which any other stage may be rewriting."""


class Site(Schema):
    """pipeline/slurm/site.yaml, which explains each."""

    slurm: Literal[True]
    account: str | int | None = None
    partition: str | None = None
    gpu_partition: str | None = None
    gres: str | None = "gpu:1"
    max_threads: PositiveInt = 8
    max_memory_gb: PositiveFloat = 64
    max_minutes: PositiveInt = 1440
    resubmissions: int = Field(20, ge=0)
    options: list[str] = []
    stages: dict[str, dict[str, Any]] = {}

    def srun_options(self, needs: Needs) -> list[str]:
        on_gpu = needs.gpu and self.gres
        named = {
            "account": self.account,
            "partition": (on_gpu and self.gpu_partition) or self.partition,
            "gres": on_gpu,
            "mem": f"{round(1024 * min(needs.memory_gb, self.max_memory_gb))}M",
        }
        return [*(f"--{name}={value}" for name, value in named.items() if value), *self.options]
