"""Every check of the chain, on each stage that it applies to."""

from collections.abc import Callable, Iterator
from functools import partial

from earmark.core.schema import parse
from earmark.core.workspace import Workspace
from earmark.lineage import data_checks, metric_checks
from earmark.lineage.findings import Finding, some, verdict
from earmark.lineage.forward import Subject, trace_forward
from earmark.lineage.lock_checks import LockChecks
from earmark.lineage.origins import SOURCE_STAGES
from earmark.lineage.runs import Pipeline
from earmark.synthesis.splits import Splitting
from earmark.synthesis.storage import DESCRIPTION, MANIFEST

Check = Callable[[], Iterator[Finding]]


def _exclusion(
    workspace: Workspace, pipeline: Pipeline, corpus: str, name: str
) -> Iterator[Finding]:
    workspace.data("corpora", corpus).stat()
    held = trace_forward(workspace, pipeline, Subject.find(pipeline, name, corpus))
    kinds = ("utterances", "clips_that_may_hold_it", "stages_that_may_have_drawn_it", "models")
    holders = [name for kind in kinds for name in held[kind]]
    names = ", ".join(holders) or some(held["figures"])
    yield verdict(f"{corpus}:{name}", names and f"is excluded, and is still in {names}")


def _of_set(workspace: Workspace, name: str, check: Check) -> Iterator[Finding]:
    """`StoredSet` would call an absent set a faulty one."""
    for file in (DESCRIPTION, MANIFEST):
        workspace.data("sets", name, file).stat()
    yield from check()


def _checks(workspace: Workspace, sample: int) -> Iterator[tuple[str, str, Check]]:
    pipeline = Pipeline()
    lock = LockChecks(pipeline)
    yield "hashes", "dvc.lock", lock.hashes
    yield "staleness", "dvc.lock", lock.staleness
    for stage, run in pipeline.runs.items():
        if run.kind in (*SOURCE_STAGES, "proxy", "augment"):
            yield "leaks", stage, partial(data_checks.corpus_leaks, run)
        elif run.kind == "plan":
            for title, check in (
                ("leaks", partial(data_checks.set_leaks, workspace, run)),
                ("labels", partial(data_checks.labels, workspace, run)),
                ("rendering", partial(data_checks.rendering, workspace, run, sample)),
            ):
                yield title, f"render@{run.name}", partial(_of_set, workspace, run.name, check)
        elif run.kind == "evaluate":
            yield "metrics", stage, partial(metric_checks.mos_metrics, workspace, run)
        elif run.kind == "evaluate_localizer":
            check = partial(metric_checks.localizer_metrics, workspace, run)
            yield "metrics", stage, partial(_of_set, workspace, run.command.split()[-1], check)
        elif run.kind == "table":
            yield "metrics", stage, partial(metric_checks.table_values, workspace, run)
    excluded = parse(Splitting, workspace.params["splitting"], "splitting").exclude
    for corpus, names in excluded.items():
        for name in names:
            yield "exclusions", name, partial(_exclusion, workspace, pipeline, corpus, name)


def audit(workspace: Workspace, sample: int) -> Iterator[tuple[str, Finding]]:
    """Each finding, with the title of its check."""
    for title, subject, check in _checks(workspace, sample):
        try:
            yield from ((title, finding) for finding in check())
        except FileNotFoundError as error:
            yield title, Finding("unchecked", subject, f"{error.filename or error} is absent")
        except Exception as error:  # A damaged file can make its reader raise anything.
            yield title, Finding("broken", subject, f"{type(error).__name__}: {error}")
