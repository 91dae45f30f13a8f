"""A finished table as Markdown, CSV, JSON and a page."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from earmark.analysis.cells import Findings
from earmark.analysis.grids import Grid, plain
from earmark.analysis.records import write_results
from earmark.core.files import write_json, write_text
from earmark.core.spreadsheet import as_text
from earmark.core.workspace import Workspace
from earmark.reporting.latex import as_latex
from earmark.reporting.marks import mark_of, marked
from earmark.reporting.pages import write_page
from earmark.reporting.table_figures import draw


def write_table(
    workspace: Workspace,
    name: str,
    title: str,
    notes: list[str],
    findings: Findings,
    facts: dict[str, Any],
) -> None:
    """`facts` are what the scoreboard needs to judge the figures."""
    folder, profile = workspace.reports("tables", name), workspace.params["profile"]
    if mark := mark_of(profile):
        title = f"{title} [{mark}]"
    table = {
        "name": name,
        "title": title,
        "profile": profile,
        "notes": notes,
        "grids": [asdict(grid) for grid in findings.grids],
    }
    with marked(profile):
        figures = {caption: draw(picture) for caption, picture in findings.pictures.items()}
        page = workspace.reports("pages", f"{name}.html")
        write_page("table.html", page, table=table | {"figures": figures})
    write_json(workspace.data("tables", name, "page.json"), table | facts | {"figures": figures})
    write_results(folder / "table.json", table)
    parts = [f"# {plain(title)}", f"Profile: {profile}.", *map(Grid.markdown, findings.grids)]
    write_text(folder / "table.md", "\n\n".join([*parts, *map(plain, notes)]) + "\n")
    write_text(
        folder / "table.tex", as_latex(f"{title}. Profile: {profile}.", findings.grids, notes)
    )
    records = pd.DataFrame(findings.records).round(4)
    if mark:
        records.insert(0, "warning", mark)
    safe = records.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
    write_text(folder / "values.csv", safe.to_csv(index=False))
