"""A profile's results, as far as they exist, as one page."""

from pathlib import Path
from typing import Any

from earmark.analysis.set_tables import class_counts
from earmark.analysis.settings import Definition, read_definitions
from earmark.core.workspace import Workspace
from earmark.lineage.paths import portable
from earmark.reporting import figures, graph, localization
from earmark.reporting.card import set_summary
from earmark.reporting.marks import marked
from earmark.reporting.pages import write_page
from earmark.reporting.published import read_literature
from earmark.reporting.results import Results, read_rows
from earmark.reporting.scoreboard import Scoreboard

_SECTIONS = {
    "set": "data",
    "localization": "localizer",
    "scores": "mos",
    "layer_weights": "layers",
    "pca": "latent",
    "latent": "latent",
}
_ABLATIONS = ("damos_5", "damos_6", "damos_8", "damos_9")


def _mos_run(results: Results, name: str) -> dict[str, Any]:
    found, workspace = results.runs[name], results.workspace
    points = read_rows(workspace.data("points", f"{name}.parquet"))
    paper, tests = found["paper_recipe"], found["tests"]
    drawn: dict[str, Any] = {"scatter": [], "pca": []}
    if points is not None:
        drawn["scatter"] = [figures.scatter(points, test) for test in tests]
        drawn["pca"] = [(test, figures.pca(points, test)) for test in tests if test["pca"]]
    return (
        found
        | drawn
        | {
            "name": name,
            "network": portable(workspace.params["runs"][name].get("network", {})),
            "departures": {k: (v, paper[k]) for k, v in found["recipe"].items() if v != paper[k]},
        }
    )


def _by_test(results: Results) -> dict[tuple[str, ...], list[tuple[str, dict[str, Any]]]]:
    grouped: dict[tuple[str, ...], list[tuple[str, dict[str, Any]]]] = {}
    for name, run in results.runs.items():
        for test in run["tests"]:
            place = test["corpus"], test["split"], test.get("test_set")
            grouped.setdefault(place, []).append((name, test))
    return grouped


def _localizer(results: Results, name: str, test: str) -> dict[str, Any]:
    found, frames = results.localized[name, test], results.test_frames(name, test)
    titles = {code: row["title"] for code, row in found["splits"]["test"].items()}
    stored = results.sets.get(test)
    return found | {
        "name": name,
        "set": test,
        "titles": titles,
        "settings": portable(results.localizers[name]),
        "det": [] if frames is None else localization.det_figures(frames, titles),
        "examples": localization.examples(frames, stored) if frames is not None and stored else [],
    }


def _curves(results: Results) -> dict[str, str]:
    """A run has curves as soon as it is trained, before it has results."""
    drawn = {}
    for names, metric in ((results.localizers, "f1"), (results.params["runs"], "lcc")):
        for name in names:
            if (table := results.curves(name)) is not None:
                chosen = (
                    results.runs[name]["recipe"]["select_by"] if name in results.runs else metric
                )
                drawn[name] = figures.curves(table, chosen)
    return drawn


def _tables_by_section(
    results: Results, definitions: dict[str, Definition]
) -> dict[str, list[dict[str, Any]]]:
    """A picture that two tables share is shown with the first."""
    seen: set[str] = set()
    sections: dict[str, list[dict[str, Any]]] = {s: [] for s in (*_SECTIONS.values(), "ablations")}
    for name in sorted(results.tables, key=lambda name: definitions[name].kind != "pca"):
        table = results.tables[name]
        fresh = {key: urls for key, urls in table["figures"].items() if not seen.issuperset(urls)}
        seen.update(*fresh.values())
        section = "ablations" if name in _ABLATIONS else _SECTIONS[definitions[name].kind]
        sections[section].append(table | {"figures": fresh})
    return sections


def write_report(workspace: Workspace, path: Path) -> list[str]:
    """Returns the stages whose results are absent."""
    with marked(workspace.params["profile"]):
        return _write_report(workspace, path)


def _write_report(workspace: Workspace, path: Path) -> list[str]:
    results, literature = Results(workspace), read_literature()
    definitions = read_definitions()
    tables = _tables_by_section(results, definitions)
    tabulated = {
        (record.get("localizer"), record["set"])
        for table in (*tables["data"], *tables["localizer"])
        for record in table["records"]
    }
    write_page(
        "report.html",
        path,
        profile=workspace.params["profile"],
        pending=results.pending,
        papers=literature.papers,
        scoreboard=list(Scoreboard(results, literature).lines()),
        subjects={name: entry.title.partition(": ")[2] for name, entry in definitions.items()},
        built=results.tables,
        tables=tables,
        tabulated=tabulated,
        sets={
            name: set_summary(stored) | {"classes": class_counts(stored)}
            for name, stored in results.sets.items()
        },
        localized=results.localized,
        localizers=[
            _localizer(results, name, test)
            for name, test in results.localized
            if test == results.localizers[name]["set"]
        ],
        runs=[_mos_run(results, name) for name in results.runs],
        by_test=_by_test(results),
        curves=_curves(results),
        graph=graph.lay_out(graph.read_stages()),
    )
    return results.pending
