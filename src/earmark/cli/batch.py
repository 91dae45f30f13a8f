"""What `score`, `locate` and `dnsmos` share: options, progress, resuming and the exit status."""

import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, FileBinaryRead, Option

from earmark.core.errors import EarmarkError
from earmark.core.progress import note, track

if TYPE_CHECKING:
    from earmark.scoring.tasks import Outcome, Task

Paths = Annotated[
    list[Path] | None,
    Argument(metavar="PATH...", help="Audio files, or folders of them.", readable=False),
]
FileList = Annotated[
    FileBinaryRead | None,
    Option("--list", help="A text file with a path on each line, or - for standard input."),
]
Output = Annotated[
    Path | None,
    Option(
        "-o",
        "--output",
        dir_okay=False,
        readable=False,
        help="CSV to write; an interrupted run resumes.",
        show_default="standard output",
    ),
]
Channel = Annotated[
    int | None, Option(min=0, help="Hear only this channel, from 0.", show_default="their mean")
]
PerChannel = Annotated[bool, Option("--per-channel", help="Hear each channel apart.")]
Jobs = Annotated[int | None, Option(min=1, help="Cores to use.", show_default="all")]


@contextmanager
def as_bad_usage() -> Iterator[None]:
    try:
        yield
    except EarmarkError as error:
        raise BadParameter(str(error)) from None


def input_files(paths: list[Path] | None, file_list: FileBinaryRead | None) -> list[Path]:
    from earmark.scoring.sources import listed_paths, sorted_files

    if not paths and not file_list:
        raise BadParameter("give audio files or folders, or --list")
    listed = listed_paths(file_list.read(), "the list of files") if file_list else []
    return sorted_files([*(paths or []), *listed])


@contextmanager
def batch(
    task: Task, paths: list[Path], jobs: int | None, output: Path | None
) -> Iterator[Iterator[Outcome]]:
    """Yield the files' outcomes for the block to write, and then exit by how they fared."""
    from earmark.scoring.journal import journal_for
    from earmark.scoring.running import run, tune_process

    tune_process()
    scored = faulty = rows = 0

    def reported(outcomes: Iterator[Outcome]) -> Generator[Outcome]:
        nonlocal scored, faulty, rows
        rows_show_progress = output is None and sys.stdout.isatty()
        for outcome in outcomes if rows_show_progress else track(outcomes, "Scoring", len(paths)):
            scored += outcome.scored
            rows += len(outcome.rows)
            faulty += bool(outcome.faults)
            for fault in outcome.faults:
                note(fault)
            yield outcome

    with ExitStack() as stack:
        # A pipe or a device, such as /dev/stdout, has no place beside it for a journal.
        if output and (output.is_file() or not output.exists()):
            journal = stack.enter_context(journal_for(output.resolve()))
            outcomes = journal.resume(task, paths, partial(run, task, jobs=jobs))
        else:
            outcomes = run(task, paths, jobs)
        stack.enter_context(closing(outcomes))
        yield stack.enter_context(closing(reported(outcomes)))
    if not scored:
        raise EarmarkError("no file could be scored")
    if not rows:
        note("No damage was found")
    if faulty:
        note(f"{faulty:,} of {len(paths):,} files could not be scored")
        raise Exit(3)
