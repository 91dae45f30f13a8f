"""What a table's figures were measured on and with, as checkpoints and manifests state it."""

from collections.abc import Iterator, Mapping
from typing import Any

from earmark.analysis.rows import Row
from earmark.corpora.manifest import Corpus
from earmark.models.shared.base import model_class
from earmark.models.shared.recipe import Recipe

_FILLED_IN = ("pretrained", "localizer")


def _changed(ours: Mapping[str, Any], paper: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in ours.items():
        if key in _FILLED_IN:
            continue
        if isinstance(value, dict) and isinstance(paper.get(key), dict):
            yield from ((f"{key}.{inner}", v) for inner, v in _changed(value, paper[key]))
        elif value != paper.get(key):
            yield key, value


def of_corpus(corpus: Corpus) -> dict[str, Any]:
    return corpus.info.model_dump(include={"title", "labels", "split_origin"})


def of_row(row: Row, trained: Corpus | None) -> dict[str, Any]:
    """`network` and `training` hold the settings that are not the model's paper's."""
    header = row.seeds[0].header
    training = header["training"]
    stated = {"title": training["data"], "labels": training.get("labels"), "split_origin": "paper"}
    facts: dict[str, Any] = {
        "trained_on": row.trained_on,
        "corpus": of_corpus(trained) if trained else stated,
        "run": row.seeds[0].path.parent.name,
        "seeds": len(row.seeds),
        "localizer": bool(header.get("model", {}).get("config", {}).get("localizer")),
        "model": "dnsmos_p835",
        "network": {},
        "training": {},
    }
    if "model" in header:  # Microsoft's weights have no checkpoint.
        facts["model"] = header["model"]["name"]
        model = model_class("mos", facts["model"])
        fields = model.Config.model_construct().model_dump(mode="json")
        recipe = Recipe.model_validate(model.paper_recipe).model_dump()
        facts["network"] = dict(_changed(header["model"]["config"], fields))
        facts["training"] = dict(_changed(header["recipe"], recipe))
    return facts
