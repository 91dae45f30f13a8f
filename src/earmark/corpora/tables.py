"""A CSV, TSV or Excel table as a person saved it. `ratings` turns one into ratings per clip."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import charset_normalizer
import numpy as np
import pandas as pd

from earmark.core.errors import EarmarkError
from earmark.core.progress import note
from earmark.core.schema import unknown

MAX_MEGABYTES = 200
HEADER_WITHIN_ROWS = 50
_WORKBOOKS = (".xlsx", ".xlsm")
_NO_NUMBER = ("", "na", "n/a", "nan", "null", "none", "-", "#n/a")

type Columns = Mapping[str, Sequence[str]]
"""For each column that the caller wants, the headers that it may have, best first."""
type _Rows = Callable[[], Iterator[list[str]]]


@dataclass(frozen=True)
class Table:
    path: Path
    cells: pd.DataFrame
    """Text, under the caller's column names. The index is the row number in a spreadsheet."""

    def fault(self, row: int, problem: str) -> EarmarkError:
        return EarmarkError(f"{self.path}, row {row}: {problem}")

    def refuse(self, bad: pd.Series, column: str, problem: str) -> None:
        """Raise for the first of the `bad` rows.

        `problem` shows its cell of `column` in place of {}, and any other in place of {name}.
        """
        if rows := bad.index[bad].tolist():
            others = f" ({len(rows):,} rows in all)" if len(rows) > 1 else ""
            cells = self.cells.loc[rows[0]]
            raise self.fault(rows[0], problem.format(cells[column], **cells) + others)

    def numbers(self, column: str) -> pd.Series:
        """A column with decimal points or commas, as floats. An empty cell is NaN."""
        text = self.cells[column].str.normalize("NFKC")  # Full-width digits become plain ones.
        text = text.str.replace(",", ".").str.replace("\N{MINUS SIGN}", "-")
        values = pd.to_numeric(text, errors="coerce").astype(float)
        bad = ~np.isfinite(values) & ~text.str.lower().isin(_NO_NUMBER)
        self.refuse(bad, column, f"the {column} '{{}}' is not a number")
        return values


def read_table(
    path: Path, columns: Columns, required: Sequence[str], sheet: str | None = None
) -> Table:
    """Those of `columns` that the table has. Its header is the first row with all `required`."""
    if not path.is_file():
        raise EarmarkError(f"{path} is not a file")
    if path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise EarmarkError(f"{path} is larger than the limit for a table, {MAX_MEGABYTES} MB")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise EarmarkError(f"{path}: save it as .xlsx or .csv")
    is_workbook = path.suffix.lower() in _WORKBOOKS
    readings = _sheets(path, sheet) if is_workbook else _delimited(path)
    try:
        headers = {
            name: header
            for name, rows in readings.items()
            if (header := _header_row(rows, [columns[column] for column in required]))
        }
        if not headers:
            raise _no_header(path, readings.values(), {name: columns[name] for name in required})
        if is_workbook and len(headers) > 1:
            raise EarmarkError(f"{path}: choose one of its sheets: {', '.join(headers)}")
        name = next(iter(headers))
        return _table(path, list(readings[name]()), headers[name], columns)
    except csv.Error as error:
        raise EarmarkError(f"{path} cannot be read as a table: {error}") from None


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip().strip("\ufeff\u200b\x1a\0").strip()


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", header).casefold()


def _delimited(path: Path) -> dict[str, _Rows]:
    """The file as each delimiter would split it. Only the right one shows a header."""
    decoded = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise EarmarkError(f"{path} is not text: save it as UTF-8 CSV or as .xlsx")

    def rows(delimiter: str) -> Iterator[list[str]]:
        lines = io.StringIO(str(decoded), newline="")
        # In this last line a quote that was left open shows, having swallowed it.
        reader = csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)
        for row in reader:
            yield [_clean(cell) for cell in row]
        if row:
            raise csv.Error("a quote is left open")

    return {delimiter: partial(rows, delimiter) for delimiter in ",;\t|"}


def _sheets(path: Path, sheet: str | None) -> dict[str, _Rows]:
    import openpyxl

    def rows(page: Any) -> Iterator[list[str]]:
        merged = {place: area.start_cell for area in page.merged_cells for place in area.cells}
        for row in page.iter_rows():
            yield [_shown(merged.get((cell.row, cell.column), cell)) for cell in row]

    try:
        pages = {page.title: page for page in openpyxl.load_workbook(path, data_only=True)}
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise EarmarkError(f"{path} cannot be read as an Excel workbook: {error}") from None
    if sheet is not None and sheet not in pages:
        raise EarmarkError(f"{path}: {unknown('sheet', sheet, pages)}")
    shown = [title for title, page in pages.items() if page.sheet_state == "visible"]
    return {title: partial(rows, pages[title]) for title in ([sheet] if sheet else shown)}


def _shown(cell: Any) -> str:
    """Excel stores an id such as 007 as the number 7 with the format 000."""
    if isinstance(cell.value, int) and set(cell.number_format) == {"0"}:
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else _clean(str(cell.value))


def _header_row(rows: _Rows, required: list[Sequence[str]]) -> int | None:
    with suppress(csv.Error):  # The wrong delimiter can leave a quote open.
        for number, row in enumerate(islice(rows(), HEADER_WITHIN_ROWS), 1):
            keys = set(map(_key, row))
            if all(keys.intersection(map(_key, names)) for names in required):
                return number
    return None


def _no_header(path: Path, readings: Iterable[_Rows], required: Columns) -> EarmarkError:
    first_rows = [list(filter(None, row)) for rows in readings for row in islice(rows(), 10)]
    if not any(first_rows):
        return EarmarkError(f"{path} is empty")
    fullest = max(first_rows, key=len)
    wanted = " and ".join(f"the {name} ({', '.join(names)})" for name, names in required.items())
    return EarmarkError(
        f"{path}: none of the first {HEADER_WITHIN_ROWS} rows is a header with {wanted}. "
        f"The nearest is: {', '.join(fullest)[:200]}"
    )


def _places(path: Path, header: list[str], columns: Columns) -> dict[str, int]:
    keys, places = list(map(_key, header)), {}
    for column, names in columns.items():
        found = [place for name in names for place, key in enumerate(keys) if key == _key(name)]
        if not found:
            continue
        places[column], best = found[0], header[found[0]]
        if keys.count(keys[found[0]]) > 1:
            raise EarmarkError(f"{path} has more than one column called '{best}'")
        if len(found) > 1:
            note(f"{path}: the {column} is read from '{best}', not from '{header[found[1]]}'")
    return places


def _table(path: Path, rows: list[list[str]], header_row: int, columns: Columns) -> Table:
    header = rows[header_row - 1]
    # Empty headers at the end must not hide the second half of an unquoted decimal comma.
    width = max(place for place, name in enumerate(header, 1) if name)
    places = _places(path, header, columns)
    body = {
        number: row + [""] * (len(header) - len(row))
        for number, row in enumerate(rows[header_row:], header_row + 1)
        if any(row) and row != header
    }
    if not body:
        raise EarmarkError(f"{path} has a header and no rows")
    cells = {column: [row[place] for row in body.values()] for column, place in places.items()}
    table = Table(path, pd.DataFrame(cells, index=list(body), dtype=str))
    for number, row in body.items():
        if any(row[width:]) and path.suffix.lower() not in _WORKBOOKS:
            raise table.fault(
                number,
                f"it has {len(row)} cells and the header has {width}; "
                "name each column, and put quotes around a number with a decimal comma",
            )
        if any("\n" in row[place] for place in places.values()):
            raise table.fault(number, "a cell runs over several lines")
    return table
