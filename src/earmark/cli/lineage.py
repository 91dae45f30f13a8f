"""`earmark lineage`: where a result came from, or what a source went into."""

import json
from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from earmark.core.errors import EarmarkError
from earmark.core.workspace import Workspace


class Form(StrEnum):
    tree = "tree"
    json = "json"
    prov = "prov"
    croissant = "croissant"


def lineage(
    target: Annotated[
        str,
        Argument(
            help="A path under data/ or reports/, a stage, a set, SET:UTTERANCE, or a model by its "
            "name, its weights or their hash."
        ),
    ],
    form: Annotated[Form, Option("--format", help="Croissant is for a set.")] = Form.tree,
    as_json: Annotated[bool, Option("--json", help="Short for --format json.")] = False,
    forward: Annotated[
        bool, Option("--forward", help="TARGET is a speaker or a source file: what holds it?")
    ] = False,
    cached: Annotated[
        bool, Option("--cached", help="Like --forward, but list the objects in DVC's cache.")
    ] = False,
    corpus: Annotated[str | None, Option(help="Look for the speaker or file only here.")] = None,
) -> None:
    """Trace a metric, table, checkpoint or utterance to its sources, or a source to its uses."""
    form = Form.json if as_json else form
    if forward or cached:
        if form not in (Form.tree, Form.json):
            raise BadParameter("--forward and --cached give only a tree or JSON")
        _forward(target, corpus, cached, form)
    elif corpus:
        raise BadParameter("--corpus needs --forward or --cached")
    elif form == Form.croissant:
        _croissant(target)
    else:
        _backward(target, form)


def _trace(target: str) -> dict[str, Any]:
    from earmark.lineage.frozen import find

    if shipped := find(target):
        return shipped
    from earmark.lineage.backward import trace

    return trace(Workspace(), target)


def _croissant(target: str) -> None:
    from earmark.lineage.backward import set_folder
    from earmark.lineage.croissant import as_croissant

    if (folder := set_folder(Workspace(), target)) is None:
        raise EarmarkError(f"Croissant describes a set, and '{target}' is not one")
    print(json.dumps(as_croissant(folder), indent=2))


def _backward(target: str, form: Form) -> None:
    import rich

    from earmark.lineage.trees import backward_tree

    found = _trace(target)
    if form == Form.tree:
        rich.print(backward_tree(found))
    elif form == Form.json:
        print(json.dumps(found, indent=2))
    elif "stages" in found:
        from earmark.lineage.provenance import as_prov

        print(as_prov(found))
    else:
        raise EarmarkError(f"PROV describes a run of the pipeline, and none made '{target}'")


def _forward(name: str, corpus: str | None, cached: bool, form: Form) -> None:
    import rich

    from earmark.lineage.forward import Subject, cached_objects, trace_forward
    from earmark.lineage.runs import Pipeline
    from earmark.lineage.trees import forward_tree

    pipeline = Pipeline()
    try:
        subject = Subject.find(pipeline, name, corpus)
        if cached:
            held = cached_objects(pipeline, subject)
        else:
            held = trace_forward(Workspace(), pipeline, subject)
    except FileNotFoundError as error:
        absent = error.filename or error
        raise EarmarkError(f"{absent} is absent: run `dvc pull` or `dvc repro` first") from None
    if form == Form.json:
        print(json.dumps(held, indent=2))
    elif cached:
        print("".join(f"{place}\t{path}\n" for place, path in held.items()), end="")
    else:
        rich.print(forward_tree(name, held))
