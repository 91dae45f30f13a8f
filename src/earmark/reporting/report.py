"""A profile's results as one page. Runs are read by name, since removed ones leave files behind."""

import json
from typing import Any

import pandas as pd

from earmark.core.workspace import Workspace
from earmark.reporting import figures
from earmark.reporting.pages import write_page


def _results(workspace: Workspace, name: str) -> dict[str, Any]:
    return json.loads(workspace.reports("results", f"{name}.json").read_bytes())


def _curves(workspace: Workspace, name: str, metric: str) -> str:
    return figures.curves(pd.read_csv(workspace.reports("curves", f"{name}.csv")), metric)


def _mos_run(workspace: Workspace, name: str) -> dict[str, Any]:
    results = _results(workspace, name)
    points = pd.read_parquet(workspace.data("points", f"{name}.parquet"))
    paper = results["paper_recipe"]
    return results | {
        "name": name,
        "speed": json.loads(workspace.data("speed", f"{name}.json").read_bytes()),
        "network": workspace.params["runs"][name].get("network", {}),
        "departures": {k: (v, paper[k]) for k, v in results["recipe"].items() if v != paper[k]},
        "scatter": figures.scatter(points, results["tests"]),
        "pca": [(test, figures.pca(points, test)) for test in results["tests"] if test["pca"]],
        "curves": _curves(workspace, name, results["recipe"]["select_by"]),
    }


def write_report(workspace: Workspace) -> None:
    params = workspace.params
    localizers = [
        {
            "name": name,
            "settings": settings,
            "sets": {other: _results(workspace, f"{name}.{other}") for other in params["sets"]},
            "curves": _curves(workspace, name, "f1"),
        }
        for name, settings in params["localizers"].items()
    ]
    write_page(
        "report.html",
        workspace.reports("report.html"),
        profile=params["profile"],
        sets=params["sets"],
        localizers=localizers,
        tables=[
            json.loads(workspace.data("tables", name, "page.json").read_bytes())
            for name in params["tables"]
        ],
        runs=[_mos_run(workspace, name) for name in params["runs"]],
    )
