"""Tables about a partial-distortion set: what it holds, and how well its damage is located."""

from typing import Any

from earmark.analysis.cells import Findings
from earmark.analysis.estimates import as_text
from earmark.analysis.grids import Grid
from earmark.core.schema import read_yaml
from earmark.corpora.manifest import SPLITS
from earmark.synthesis.priors import DEFAULTS
from earmark.synthesis.storage import StoredSet

_DETECTION = ("eer", "f1", "accuracy", "precision", "recall")
_COLUMNS = [
    *(("frame", name) for name in (*_DETECTION, "false_alarms")),
    *(("boundary", name) for name in _DETECTION),
]


def class_counts(stored: StoredSet) -> list[dict[str, Any]]:
    """Each class's utterances beside the paper's, whose counts are the default weights."""
    paper = {code: entry["weight"] for code, entry in read_yaml(DEFAULTS)["classes"].items()}
    titles = stored.description["classes"]
    counts = stored.manifest.value_counts(["distortion", "split"]).to_dict()
    classes = []
    for code in dict.fromkeys([*filter(paper.get, paper), *titles]):
        splits = {split: int(counts.get((code, split), 0)) for split in SPLITS}
        names = {"code": code, "title": titles.get(code, "(left out)")}
        classes.append(
            names | splits | {"count": sum(splits.values()), "paper": paper.get(code, 0)}
        )
    return classes


def set_table(label: str, stored: StoredSet) -> Findings:
    classes, numbers = class_counts(stored), (*SPLITS, "count", "paper")
    total = {key: sum(entry[key] for entry in classes) for key in numbers}
    sources = "; ".join(
        f"{role}: {source['title']}, split by {source['split_by']}"
        for role, source in stored.description["sources"].items()
    )
    grid = Grid(
        f"{label}, seed {stored.description['seed']}. {sources}",
        ["Code", "Class", "Train", "Val", "Test", "All", "In the paper"],
        [
            [entry["code"], entry["title"], *(f"{entry[key]:,}" for key in numbers)]
            for entry in (*classes, {"code": "all", "title": ""} | total)
        ],
    )
    return Findings([grid], [{"row": label} | entry for entry in classes])


def localization_table(label: str, test: str, results: dict[str, Any]) -> Findings:
    """`results` are those of the `evaluate_localizer` stage."""
    records = [
        {"row": label, "test": test, "class": code, "utterances": scores["utterances"]}
        | {f"{part} {name}": scores[part][name] for part, name in _COLUMNS}
        for code, scores in results["splits"]["test"].items()
    ]
    measures = [f"{part} {name}" for part, name in _COLUMNS]
    training, recipe = results["training"], results["recipe"]
    grid = Grid(
        f"{label} on the test split of {test}: {results['speech']}, split by "
        f"{results['split_by']}. Trained on {recipe['crop']['seconds']:g} s crops with seed "
        f"{training['seed']}, and tested on whole utterances. Epoch {training['epoch']} had the "
        f"best validation {recipe['select_by'].upper()}.",
        ["Class", "Utterances", *(name.replace("_", " ").capitalize() for name in measures)],
        [
            [record["class"], f"{record['utterances']:,}"]
            + [as_text({"value": record[name]}) for name in measures]
            for record in records
        ],
    )
    return Findings([grid], records)
