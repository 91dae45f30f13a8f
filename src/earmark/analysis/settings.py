"""The `evaluation` and table sections of params.yaml, and the tables' fixed definitions."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from earmark.core.schema import Schema, parse, read_yaml

DEFINITIONS = Path("pipeline/tables.yaml")
ALL = "all"
PUBLISHED = "published"
"""Stands for the training corpus of weights that were trained elsewhere."""
MICROSOFT = "dnsmos-p835"
"""The row of Microsoft's published P.835 model."""


class Evaluation(Schema):
    corpora: list[str]
    """Every run is also tested on these corpora's test splits, and its embeddings projected."""


class Published(Schema):
    """Weights that were trained elsewhere."""

    path: str
    trained_on: str
    licence: str = "not stated"


class Contents(Schema):
    """What a profile puts in one table."""

    rows: dict[str, str] = Field(min_length=1)
    """Each run's label. Runs that share a label pool their seeds, or compete on validation."""
    tests: dict[str, str] = {}
    """For each test corpus, the training corpus whose runs it tests, or 'all'."""


class Definition(Schema):
    """What a table shows, in any profile."""

    title: str
    kind: Literal["set", "localization", "scores", "latent", "pca", "layer_weights"]
    note: str = ""
    levels: list[Literal["utterance", "system"]] = ["utterance"]
    measures: list[Literal["mse", "lcc", "srcc", "ktau"]] = ["mse", "lcc", "srcc"]
    scales: list[Literal["sig", "bak", "mos"]] = ["mos"]
    average: bool = False
    """Add the mean over the test corpora."""
    masks: dict[Literal["predicted", "zeros", "ones"], str] = {}
    """A row for each of DAMOS's masks at test time, with its label."""
    quoted: dict[str, dict[str, dict[str, float]]] = {}
    """Rows that the paper itself quotes: label, test corpus, measure."""


def read_definitions() -> dict[str, Definition]:
    entries = read_yaml(DEFINITIONS).items()
    return {name: parse(Definition, entry, f"{DEFINITIONS}: {name}") for name, entry in entries}
