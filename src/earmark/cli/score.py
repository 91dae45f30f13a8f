"""`earmark score`: a MOS for each file, from all of its audio."""

from itertools import tee
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from earmark.cli import batch


def score(
    paths: batch.Paths = None,
    model: Annotated[
        str,
        Option(help="earmark, dnsmos-p835, dnsmos-p835-personalized, or a file of weights."),
    ] = "earmark",
    output: batch.Output = None,
    file_list: batch.FileList = None,
    summary: Annotated[
        Path | None,
        Option(dir_okay=False, help="CSV of each folder's mean scores, with 95% intervals."),
    ] = None,
    channel: batch.Channel = None,
    per_channel: batch.PerChannel = False,
    jobs: batch.Jobs = None,
) -> None:
    """Predict how listeners would rate each file, from 1 to 5."""
    from earmark.scoring.choices import Choice
    from earmark.scoring.folders import OUR_SUMMARY, summarize
    from earmark.scoring.output import OUR_TABLE, require_replaceable, write_table
    from earmark.scoring.scores import Score

    choice = Choice.of(model)
    with batch.as_bad_usage():
        task = Score(choice, channel=channel, per_channel=per_channel)
    if summary and output and summary.resolve() == output.resolve():
        raise BadParameter("--summary and --output name the same file")
    require_replaceable(output, OUR_TABLE, "table")
    require_replaceable(summary, OUR_SUMMARY, "summary")
    with batch.batch(task, batch.input_files(paths, file_list), jobs, output) as outcomes:
        written, kept = tee(outcomes)
        write_table(written, output)
        if summary:
            write_table([summarize([row for outcome in kept for row in outcome.rows])], summary)
