"""One table or figure of a paper, from the models and corpora that the profile gives it."""

import json
from typing import Any

from earmark.analysis.cells import Findings
from earmark.analysis.latent_tables import latent_table, layer_weight_table
from earmark.analysis.score_tables import score_table
from earmark.analysis.set_tables import localization_table, set_table
from earmark.analysis.settings import ALL, PUBLISHED, Contents, Definition, read_definitions
from earmark.analysis.stored import write_cells
from earmark.core.schema import parse
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus
from earmark.reporting.marks import REHEARSAL
from earmark.reporting.published import read_literature
from earmark.reporting.tables import write_table
from earmark.synthesis.storage import StoredSet

_ANALYSES = {
    "scores": score_table,
    "latent": latent_table,
    "pca": latent_table,
    "layer_weights": layer_weight_table,
}
_SPREAD = (
    "± is the standard deviation over seeds. Brackets hold 95% bootstrap intervals: the first "
    "resamples clips, and any second one whole systems. At system level there is only the latter."
)


def _of_sets(
    workspace: Workspace, definition: Definition, contents: Contents
) -> tuple[Findings, dict[str, Any]]:
    parts, records = [], []
    for name, label in contents.rows.items():
        if definition.kind == "set":
            parts.append(set_table(label, StoredSet(workspace.data("sets", name))))
            counts = {record["code"]: record["count"] for record in parts[-1].records}
            counts["all"] = sum(counts.values())
            records += [{"set": name, "class": c, "utterances": n} for c, n in counts.items()]
        for test in contents.tests:
            results = workspace.reports("results", f"{name}.{test}.json").read_bytes()
            parts.append(localization_table(label, test, json.loads(results)))
            records += [record | {"localizer": name, "set": test} for record in parts[-1].records]
    grids = [grid for part in parts for grid in part.grids]
    return Findings(grids, [record for part in parts for record in part.records]), {
        "records": records
    }


def _of_models(
    workspace: Workspace, name: str, definition: Definition, contents: Contents
) -> tuple[Findings, list[str], dict[str, Any]]:
    from earmark.analysis.predicting import predict_cells, seeds_of
    from earmark.analysis.rows import corpus_note, gather_rows, leak_note, row_note
    from earmark.reporting.circumstances import of_corpus, of_row

    runs = {run: seeds_of(workspace, run) for run in contents.rows}
    rows = list(gather_rows(contents.rows, runs))
    tests = {
        test: Corpus.load(workspace.data("corpora", test)).split("test") for test in contents.tests
    }
    cells, leaks, described = [], [], []
    for row in rows:
        own = {
            test: tests[test] for test, of in contents.tests.items() if of in (ALL, row.trained_on)
        }
        trained = None
        if row.trained_on != PUBLISHED:
            trained = Corpus.load(workspace.data("corpora", row.trained_on))
            leaks += [leak_note(row.label, trained, *test) for test in own.items()]
        for mask, remark in (definition.masks or {"predicted": ""}).items():
            label = ", ".join(filter(None, (row.label, remark)))
            cells += predict_cells(label, row.seeds, own, mask)
            described.append({"row": label, "tests": list(own)} | of_row(row, trained))
    write_cells(workspace.data("tables", name, "clips.parquet"), cells)
    notes = [*filter(None, leaks), *[_SPREAD] * (definition.kind != "layer_weights")]
    notes += [*(corpus_note(*test) for test in tests.items()), *map(row_note, rows)]
    findings = _ANALYSES[definition.kind](cells, definition)
    facts = {
        "rows": described,
        "tests": {test: of_corpus(corpus) for test, corpus in tests.items()},
        "records": [record for record in findings.records if "against" not in record],
    }
    return findings, notes, facts


def run(workspace: Workspace, name: str) -> None:
    definition, notes = read_definitions()[name], list[str]()
    quoted = read_literature().quoted.get(name)
    if quoted and workspace.params["profile"] != REHEARSAL:
        definition = definition.model_copy(update={"quoted": quoted})
    contents = parse(Contents, workspace.params["table_contents"][name], f"table_contents.{name}")
    if definition.kind in _ANALYSES:
        findings, notes, facts = _of_models(workspace, name, definition, contents)
    else:
        findings, facts = _of_sets(workspace, definition, contents)
    write_table(
        workspace,
        name,
        definition.title,
        [*filter(None, [definition.note]), *notes],
        findings,
        facts,
    )
