"""Any scorer's predictions, set against listeners' ratings."""

import re
from pathlib import Path

import pandas as pd

from earmark.analysis.mos_results import mos_results
from earmark.core.errors import EarmarkError
from earmark.core.spreadsheet import as_text
from earmark.corpora.matching import FileIndex
from earmark.corpora.ratings import HEADERS
from earmark.corpora.tables import read_table
from earmark.scoring.tasks import DECIMALS, Outcome

_COLUMNS = ["level", "count", "measure", "value", "low", "high"]
OUR_AGREEMENT = re.compile(",".join(_COLUMNS) + "\n")
_PREDICTION_HEADERS = (
    "prediction", "predicted", "pred", "mos_pred", "pred_mos", "predicted_mos", "mos", "ovrl",
    "score",
)  # fmt: skip
_FEWEST_CLIPS = 3


def read_predictions(path: Path, header: str | None) -> pd.Series:
    """Indexed by file. A file that its scorer failed on is NaN."""
    columns = {
        "file": (*HEADERS["file"], "deg"),
        "prediction": (header,) if header else _PREDICTION_HEADERS,
    }
    table = read_table(path, columns, list(columns))
    files = table.cells["file"].map(_unescaped)
    table.refuse(files == "", "file", "no file is named")
    table.refuse(files.duplicated(), "file", "{} is there twice; give one prediction for each file")
    if (scores := table.numbers("prediction")).isna().all():
        raise EarmarkError(f"{path}: its column of predictions is empty")
    return scores.set_axis(files)


def _unescaped(cell: str) -> str:
    return cell[1:] if as_text(cell[1:]) == cell else cell


def pair(predictions: pd.Series, ratings: pd.DataFrame) -> pd.DataFrame:
    """`ratings`, with each clip's prediction as `predicted`, or NaN if it has none."""
    matched = ratings["file"].map(FileIndex(predictions.index).find)
    if len(again := matched[matched.notna() & matched.duplicated()]):
        first, second = ratings["file"][matched == again.iloc[0]][:2]
        raise EarmarkError(
            f"the prediction for {again.iloc[0]} fits both {first} and {second}; give its folder"
        )
    paired = ratings.assign(predicted=matched.map(predictions), system=ratings.get("system"))
    if (count := paired["predicted"].count()) < _FEWEST_CLIPS:
        raise EarmarkError(
            f"{count} rated clips have a prediction, and {_FEWEST_CLIPS} are needed. The ratings "
            f"name files such as {ratings['file'].iloc[0]}, and the predictions such as "
            f"{predictions.index[0]}"
        )
    return paired


def agreement_table(paired: pd.DataFrame) -> Outcome:
    scored = paired.dropna(subset="predicted")
    results = mos_results(scored["predicted"].to_numpy()[None], scored)
    rows = []
    for level, count in (("utterance", results["clips"]), ("system", results["systems"])):
        for measure, figure in (results[level] or {}).items():
            numbers = ((name, figure[name]) for name in ("value", "low", "high"))
            rounded = {name: round(n, DECIMALS) for name, n in numbers if n is not None}
            rows.append({"level": level, "count": count, "measure": measure, **rounded})
    return Outcome(_COLUMNS, rows, scored=True)
