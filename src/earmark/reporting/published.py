"""The papers' own figures, as pipeline/published.yaml holds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from earmark.core.schema import Schema, parse, read_yaml

FIGURES = Path("pipeline/published.yaml")
MEAN = "mean"
"""Stands for the mean over a block's other test corpora."""


@dataclass(frozen=True)
class Claim:
    """One cell of a paper's table."""

    row: str
    trained_on: str
    test: str
    corpora: frozenset[str]
    measure: str
    value: float | None
    deviation: float | None
    digits: int
    """The decimals that the paper gives."""

    @property
    def measure_label(self) -> str:
        return self.measure.replace(" f1", " F1").replace(" eer", " EER")


class Block(Schema):
    """A row lists every measure on the first test corpus, then on the next."""

    trained_on: str
    tests: list[str]
    measures: list[str]
    rows: dict[str, list[float | None]]
    deviations: dict[str, list[float]] = {}
    digits: int = 3

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        wanted = len(self.tests) * len(self.measures)
        for part in (self.rows, self.deviations):
            for row, values in part.items():
                if len(values) != wanted:
                    raise ValueError(f"'{row}' has {len(values)} figures for {wanted} columns")
        return self

    def claims(self) -> Iterator[Claim]:
        for row, values in self.rows.items():
            for column, (test, measure) in enumerate(product(self.tests, self.measures)):
                corpora = frozenset(self.tests) - {MEAN} if test == MEAN else frozenset([test])
                deviation = self.deviations[row][column] if row in self.deviations else None
                yield Claim(
                    row,
                    self.trained_on,
                    test,
                    corpora,
                    measure,
                    values[column],
                    deviation,
                    self.digits,
                )


class Exhibit(Schema):
    """A table or figure of a paper."""

    paper: str
    place: str
    headline: tuple[str, str, str, str]
    """The row, training corpus, test corpus and measure that the scoreboard shows."""
    finding: str = ""
    """What a figure shows, in place of a number."""
    seeds: int = 1
    notes: list[str] = []
    blocks: list[Block]

    @model_validator(mode="after")
    def _check_headline(self) -> Self:
        if not any(map(self.is_headline, self.claims())):
            raise ValueError(f"no block has the headline {list(self.headline)}")
        return self

    def claims(self) -> list[Claim]:
        return [claim for block in self.blocks for claim in block.claims()]

    def is_headline(self, claim: Claim) -> bool:
        return (claim.row, claim.trained_on, claim.test, claim.measure) == self.headline


class Paper(Schema):
    name: str
    source: str
    without_results: str
    unstated_splits: list[str] = []
    """Corpora for which no split can be called this paper's, even if it is another's."""


class RowModel(Schema):
    """What a row of a paper's table stands for."""

    model: str
    network: dict[str, list[Any]] = {}
    """The settings that make it an ablation, each with the values that do."""
    also_called: list[str] = []


class PartialSet(Schema):
    speech: str
    noise: str
    count: int


class Literature(Schema):
    papers: dict[str, Paper]
    partial_set: PartialSet
    models: dict[str, RowModel]
    quoted: dict[str, dict[str, dict[str, dict[str, float]]]]
    """Rows that a paper itself quotes: table, label, test corpus, measure."""
    exhibits: dict[str, Exhibit]


def read_literature() -> Literature:
    return parse(Literature, read_yaml(FIGURES), str(FIGURES))
