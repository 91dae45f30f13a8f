"""Making a whole set: plan it, then render it shard by shard. Either step resumes."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from earmark.core.errors import EarmarkError
from earmark.core.files import PARTIAL_SUFFIX, atomic, fingerprint, write_json
from earmark.core.memory import keep_freed_memory
from earmark.core.parallel import parallel_map
from earmark.core.progress import note, track
from earmark.synthesis import storage
from earmark.synthesis.feasibility import require_noise, trusted_classes
from earmark.synthesis.planning import Planner
from earmark.synthesis.priors import Priors
from earmark.synthesis.quotas import slots
from earmark.synthesis.rendering import Renderer
from earmark.synthesis.sources import Sources
from earmark.synthesis.splits import Splitting
from earmark.synthesis.utterance import PLAN_COLUMNS, Utterance

SHARD_UTTERANCES = 250
_CHUNK = 16


@dataclass(frozen=True)
class _ToFlac:
    renderer: Renderer

    def __call__(self, row: dict[str, Any]) -> bytes:
        return storage.encode(self.renderer.render(Utterance.from_row(row)))


@dataclass(frozen=True)
class SetBuilder:
    priors: Priors
    sources: Sources
    splitting: Splitting
    count: int
    seed: int
    jobs: int | None = None

    @property
    def renderer(self) -> Renderer:
        return Renderer(self.priors, self.sources.folders)

    def description(self) -> dict[str, Any]:
        recipe = {
            "count": self.count,
            "seed": self.seed,
            "splitting": self.splitting.model_dump(),
            "priors": self.priors.settings,
            "plugins": self.priors.plugin_hashes,
        }
        contents = {role: source["content"] for role, source in self.sources.description.items()}
        return {
            "format_version": storage.FORMAT_VERSION,
            "fingerprint": fingerprint(recipe, contents),
            **recipe,
            "classes": {code: self.priors.titles[code] for code in self.priors.weights},
            "sources": self.sources.description,
        }

    def plan(self, folder: Path) -> None:
        """Write the description and the plan, unless an earlier run of this same set has."""
        require_noise(self.priors, "noise" in self.sources.description)
        description = self.description()
        _claim(folder, description["fingerprint"])
        if (folder / storage.PLAN).exists():
            return
        keep_freed_memory()
        planner = Planner(self.renderer, self.sources.pools, self.seed)
        planner = replace(planner, trusted=trusted_classes(planner, self.jobs))
        priors, shares = self.priors, self.splitting.shares
        to_fill = slots(self.count, priors.weights, shares, priors.rules.full_share, self.seed)
        drawn = track(parallel_map(planner, to_fill, self.jobs, _CHUNK), "Planning", self.count)
        with atomic(folder / storage.PLAN) as partial:
            with pq.ParquetWriter(partial, PLAN_COLUMNS) as writer:
                while rows := [utterance.to_row() for utterance in islice(drawn, 10_000)]:
                    writer.write_table(pa.Table.from_pylist(rows, PLAN_COLUMNS))
            write_json(folder / storage.DESCRIPTION, description)

    def render(self, plan_folder: Path, folder: Path) -> None:
        """Write the shards that `folder` lacks, and last of all the manifest."""
        _claim(folder, self.description()["fingerprint"])
        self.render_part(plan_folder, folder)
        plan = pq.read_table(plan_folder / storage.PLAN)
        located = [
            (name, *place) for name in _shards(plan) for place in storage.index_shard(folder / name)
        ]
        columns = zip(*located, strict=True)
        for name, column in zip(("shard", "byte_offset", "byte_size"), columns, strict=True):
            plan = plan.append_column(name, pa.array(column))
        with atomic(folder / storage.MANIFEST) as partial:
            pq.write_table(plan, partial)

    def render_part(self, plan_folder: Path, folder: Path, part: int = 0, parts: int = 1) -> None:
        """One share of the shards. The shares can be written at once, from different machines."""
        write_json(folder / storage.DESCRIPTION, self.description())
        shards = dict(list(_shards(pq.read_table(plan_folder / storage.PLAN)).items())[part::parts])
        lacking = {name: rows for name, rows in shards.items() if not (folder / name).exists()}
        if len(lacking) < len(shards):
            note(f"{len(shards) - len(lacking)} of {len(shards)} shards are already rendered")
        keep_freed_memory()
        to_render = (row for rows in lacking.values() for row in rows.to_pylist())
        flacs = parallel_map(_ToFlac(self.renderer), to_render, self.jobs, _CHUNK)
        flacs = track(flacs, "Rendering", sum(map(len, lacking.values())))
        for name, rows in lacking.items():
            storage.write_shard(folder / name, zip(rows["id"].to_pylist(), flacs, strict=False))
        next(flacs, None)  # Lets the workers and the progress bar end.


def _shards(plan: pa.Table) -> dict[str, pa.Table]:
    return {
        f"{storage.SHARDS}/{number:05d}.tar": plan.slice(start, SHARD_UTTERANCES)
        for number, start in enumerate(range(0, len(plan), SHARD_UTTERANCES))
    }


def _claim(folder: Path, wanted: str) -> None:
    """Refuse a folder that holds anything but this set, and clear away a killed run's scraps."""
    if not folder.exists():
        return
    scraps = [
        path
        for pattern in (storage.PLAN, storage.MANIFEST, storage.DESCRIPTION, "*.tar")
        for parent in (folder, folder / storage.SHARDS)
        for path in parent.glob(f".{pattern}.*{PARTIAL_SUFFIX}")
    ]
    if any(path not in scraps and path.name != ".DS_Store" for path in folder.iterdir()):
        if not (folder / storage.DESCRIPTION).exists():
            raise EarmarkError(f"{folder} holds other files; choose a new or empty folder")
        if storage.read_description(folder).get("fingerprint") != wanted:
            raise EarmarkError(
                f"{folder} holds a set with other sources, priors, count or seed; "
                "choose a new or empty folder"
            )
    for path in scraps:
        path.unlink()
