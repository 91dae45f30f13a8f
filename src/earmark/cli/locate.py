"""`earmark locate`: where in each file the speech is damaged."""

from pathlib import Path
from typing import Annotated

from typer import Option

from earmark.cli import batch


def locate(
    paths: batch.Paths = None,
    model: Annotated[
        str, Option(help="earmark, or a localizer's or DAMOS's checkpoint.")
    ] = "earmark",
    call: Annotated[
        bool, Option("--call", help="Accept a healthy call's codec and narrow band as normal.")
    ] = False,
    output: batch.Output = None,
    file_list: batch.FileList = None,
    frames: Annotated[bool, Option("--frames", help="A row for each 160 ms frame.")] = False,
    per_file: Annotated[
        bool, Option("--per-file", help="A row for each file: status, speech, damaged share.")
    ] = False,
    threshold: Annotated[
        float, Option(help="The probability over which a frame is damaged.")
    ] = 0.5,
    labels: Annotated[
        Path | None, Option(file_okay=False, help="Folder for each file's Audacity label track.")
    ] = None,
    html: Annotated[
        Path | None, Option(file_okay=False, help="Folder for each file's page, with a player.")
    ] = None,
    mos_model: Annotated[
        str | None, Option(help="A checkpoint to take frame-level MOS from.")
    ] = None,
    channel: batch.Channel = None,
    per_channel: batch.PerChannel = False,
    jobs: batch.Jobs = None,
) -> None:
    """Find the damaged spans of each file, and say what damaged them and how badly."""
    from earmark.scoring.choices import Choice
    from earmark.scoring.locations import Locate, choose_unit
    from earmark.scoring.output import OUR_TABLE, require_replaceable, write_table
    from earmark.scoring.views import Views

    files = batch.input_files(paths, file_list)
    localizer, rater = Choice.of(model), Choice.of(mos_model) if mos_model else None
    with batch.as_bad_usage():
        task = Locate(
            localizer,
            rater,
            choose_unit(frames, per_file),
            threshold,
            Views.of(labels, html, files),
            call,
            channel=channel,
            per_channel=per_channel,
        )
    require_replaceable(output, OUR_TABLE, "table")
    with batch.batch(task, files, jobs, output) as outcomes:
        write_table(outcomes, output)
