"""A user's table of means or of single votes becomes one row of ratings for each clip."""

from pathlib import Path
from typing import Literal, Self

import pandas as pd
from pydantic import model_validator

from earmark.core.errors import EarmarkError
from earmark.core.schema import Schema
from earmark.corpora.manifest import MOS_SCALE
from earmark.corpora.matching import clip_ids
from earmark.corpora.tables import Columns, Table, read_table
from earmark.corpora.votes import per_clip

type Column = Literal[
    "file", "rating", "sig", "bak", "std", "listener", "system", "group", "degradation", "split"
]
HEADERS: dict[Column, tuple[str, ...]] = {
    "file": (
        "filepath", "path", "filename", "file", "wav", "audio", "clip", "stimulus", "sample",
        "utterance", "id", "name",
    ),
    "rating": ("ovrl", "ovr", "overall", "rating", "vote", "mos", "score", "mushra", "mean"),
    "sig": ("sig",),
    "bak": ("bak",),
    "std": ("mos_std", "std", "sd"),
    "listener": ("listener", "listener_id", "rater", "rater_id", "judge", "participant", "subject"),
    "system": ("system", "system_id", "condition"),
    "group": ("group", "speaker", "speaker_id", "talker"),
    "degradation": ("degradation",),
    "split": ("split", "set", "partition"),
}  # fmt: skip
_SPLIT_NAMES = {
    "train": "train", "training": "train",
    "val": "val", "valid": "val", "validation": "val", "dev": "val",
    "test": "test", "testing": "test", "eval": "test",
}  # fmt: skip
_PER_CLIP = ("system", "group", "degradation", "split")


class RatingsFormat(Schema):
    columns: dict[Column, str | None] = {}
    """The header of each column that does not have one of the usual `HEADERS`; null ignores it."""
    scale: tuple[float, float] = MOS_SCALE
    """The worst and the best possible rating. Ratings are mapped linearly from it to 1-5."""
    sheet: str | None = None

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.scale[0] == self.scale[1]:
            raise ValueError("scale must be [worst, best], two different numbers")
        if not all(self.columns.get(column, True) for column in ("file", "rating")):
            raise ValueError("columns: the file and the rating cannot be ignored")
        return self


def read_ratings(path: Path, form: RatingsFormat) -> pd.DataFrame:
    """A row for each clip, in the table's order. No audio is touched.

    It has `id`, `file` (as written), `row` (its first) and `mos`. Where the table gives them, it
    also has `mos_std`, `sig`, `bak`, `votes`, `listeners`, `system`, `group`, `degradation` and
    `split`. A table holds single votes if it has a listener column or repeats a file.
    """
    named: Columns = {column: (header,) for column, header in form.columns.items() if header}
    usual: Columns = {column: HEADERS[column] for column in HEADERS if column not in form.columns}
    table = read_table(path, {**usual, **named}, ["file", "rating", *named], form.sheet)
    rows = _checked_rows(table, form.scale)
    if "listener" in rows or rows["id"].duplicated().any():
        return per_clip(rows.drop(columns="mos_std", errors="ignore"))
    return rows.reset_index(drop=True)


def _checked_rows(table: Table, scale: tuple[float, float]) -> pd.DataFrame:
    cells = table.cells
    table.refuse(cells["file"] == "", "file", "no file is named")
    rows = pd.DataFrame({"id": clip_ids(cells["file"]), "file": cells["file"]})
    rows["row"] = cells.index
    stretch = (MOS_SCALE[1] - MOS_SCALE[0]) / (scale[1] - scale[0])
    for column, name in (("rating", "mos"), ("sig", "sig"), ("bak", "bak")):
        if column in cells:
            values = table.numbers(column)
            table.refuse(values.isna(), column, f"'{{file}}' has no {column}")
            table.refuse(
                ~values.between(min(scale), max(scale)),
                column,
                f"the {column} {{}} of '{{file}}' is outside the scale, {scale[0]:g} to "
                f"{scale[1]:g}; correct or remove the row, or declare the scale",
            )
            rows[name] = MOS_SCALE[0] + (values - scale[0]) * stretch
    if "std" in cells:
        spread = table.numbers("std")
        table.refuse(spread < 0, "std", "the std {} is negative")
        rows["mos_std"] = spread * abs(stretch)
    for column in ("listener", *_PER_CLIP):
        if column in cells and (cells[column] != "").any():
            rows[column] = cells[column].mask(cells[column] == "")
    if "split" in rows:
        rows["split"] = cells["split"].str.normalize("NFKC").str.lower().map(_SPLIT_NAMES)
        table.refuse(rows["split"].isna(), "split", "the split '{}' is not train, val or test")
    _refuse_disagreement(table, rows)
    return rows


def _refuse_disagreement(table: Table, rows: pd.DataFrame) -> None:
    for column in rows.columns.intersection(_PER_CLIP):
        known = rows.dropna(subset=column)
        first = known.groupby("id")[[column, "row"]].transform("first")
        if differing := known.index[known[column] != first[column]].tolist():
            row = differing[0]
            raise EarmarkError(
                f"{table.path}: {rows.at[row, 'file']} has the {column} '{first.at[row, column]}' "
                f"in row {first.at[row, 'row']} and '{rows.at[row, column]}' in row {row}; "
                "if these are different clips, give each its folder"
            )
