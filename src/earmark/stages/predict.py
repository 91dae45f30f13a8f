"""A run's outputs on its own validation and test splits, and on the held-out corpora."""

from earmark.analysis.predicting import predict_cells, seeds_of
from earmark.analysis.rows import leak_note
from earmark.analysis.stored import write_cells
from earmark.core.files import write_json
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus
from earmark.models.shared.base import model_class
from earmark.models.shared.recipe import Recipe


def run(workspace: Workspace, name: str, corpus_name: str) -> None:
    own = Corpus.load(workspace.data("corpora", corpus_name))
    held_out = workspace.params["evaluation"]["corpora"]
    splits = [split for split in ("val", "test") if (own.clips["split"] == split).any()]
    tests = {f"{corpus_name}.{split}": own.split(split) for split in splits}
    tests |= {f"{other}.test": Corpus.load(workspace.data("held_out", other)) for other in held_out}
    seeds, folder = seeds_of(workspace, name), workspace.data("predictions", name)
    operations = seeds[0].operations_per_second()
    write_cells(folder / "clips.parquet", predict_cells(name, seeds, tests))
    header = seeds[0].header
    paper_recipe = model_class("mos", header["model"]["name"]).paper_recipe
    about = {
        "model": header["model"]["name"],
        "parameters": header["parameters"],
        "operations_per_second": operations,
        "training": [seed.header["training"] for seed in seeds],
        "recipe": header["recipe"],
        "paper_recipe": Recipe.model_validate(paper_recipe).model_dump(),
        "held_out": held_out,
        "tests": {
            key: corpus.info.model_dump(include={"title", "labels", "credit", "split_origin"})
            | {"leak": leak_note(name, own, key, corpus) if key.endswith(".test") else ""}
            for key, corpus in tests.items()
        },
    }
    write_json(folder / "about.json", about)
