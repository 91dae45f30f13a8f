"""`earmark evaluate`: how well a table of predictions agrees with a table of ratings."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from earmark.cli.batch import as_bad_usage
from earmark.core.progress import note


def evaluate(
    predictions: Annotated[
        Path, Argument(exists=True, dir_okay=False, help="From `earmark score`, or any scorer.")
    ],
    ratings: Annotated[
        Path, Argument(exists=True, dir_okay=False, help="Means or single votes: CSV or Excel.")
    ],
    predicted: Annotated[str | None, Option(help="The predictions' column of scores.")] = None,
    rated: Annotated[str | None, Option(help="The ratings' column of scores.")] = None,
    file: Annotated[str | None, Option(help="The ratings' column of file names.")] = None,
    system: Annotated[str | None, Option(help="The ratings' column of systems.")] = None,
    scale: Annotated[
        tuple[float, float], Option(help="The worst and the best rating, mapped to 1 and 5.")
    ] = (1, 5),
    sheet: Annotated[str | None, Option(help="The ratings' sheet, in a workbook.")] = None,
    output: Annotated[
        Path | None,
        Option("-o", "--output", dir_okay=False, help="CSV.", show_default="standard output"),
    ] = None,
) -> None:
    """Compare predictions with ratings: MSE, LCC, SRCC and KTAU, by clip and by system."""
    from earmark.core.schema import parse
    from earmark.corpora.ratings import RatingsFormat, read_ratings
    from earmark.scoring.evaluation import OUR_AGREEMENT, agreement_table, pair, read_predictions
    from earmark.scoring.output import require_replaceable, write_table

    require_replaceable(output, OUR_AGREEMENT, "table of agreement")
    headers = {"rating": rated, "file": file, "system": system}
    columns = {column: header for column, header in headers.items() if header}
    with as_bad_usage():
        form = parse(RatingsFormat, {"columns": columns, "scale": scale, "sheet": sheet})
    scores = read_predictions(predictions, predicted)
    paired = pair(scores, read_ratings(ratings, form))
    write_table([agreement_table(paired)], output)
    if unrated := scores.count() - paired["predicted"].count():
        note(f"{unrated:,} of {scores.count():,} predictions have no rating, and are left out")
    if missing := paired["file"][paired["predicted"].isna()].tolist():
        note(
            f"{len(missing):,} of {len(paired):,} rated clips have no prediction; "
            f"the first is {missing[0]}"
        )
        raise Exit(3)
