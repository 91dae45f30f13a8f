"""Drawers on the tests' own sources."""

from functools import cache

from earmark.core.schema import parse
from earmark.corpora.readers import folder
from earmark.synthesis.fresh.settings import make_drawer
from earmark.synthesis.sources import gather
from earmark.synthesis.splits import Splitting


@cache
def _sources(root):
    entries = (
        {"reader": "folder", "path": str(root / name), "licence": "CC0"}
        for name in ("speech", "noise", "rir")
    )
    return gather(
        *(folder.read(parse(folder.Settings, entry), 1) for entry in entries), Splitting()
    )


def drawer_for(root, drawing, split="train"):
    return make_drawer(drawing, [_sources(root)] * 2, split)
