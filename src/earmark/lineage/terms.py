"""The terms that a result inherits, read from the wording of its sources' licences."""

import re
from collections.abc import Sequence
from typing import Any

_WORDING = {
    "non-commercial": r"\bNC\b|non-?commercial|not for [^;]*commercial|research (use|only)",
    "no redistribution": r"no(t for)? redistribution",
    "no derivatives": r"\bND\b",
    "share-alike": r"\bSA\b|GPL",
    "attribution": r"\bCC[ -]BY\b|\bMIT\b|\bBSD\b|Apache|citation",
    "none stated": r"no(ne|t) stated",
}
_FREE = r"CC0([ -]1\.0)?|public domain"
UNRECOGNISED = "other terms: read the licence"
UNTRACED = "untraced training data"


def terms_of(licence: str) -> list[str]:
    if re.fullmatch(_FREE, licence, re.IGNORECASE):
        return []
    found = [term for term, words in _WORDING.items() if re.search(words, licence, re.IGNORECASE)]
    return found or [UNRECOGNISED]


def inherited(origins: Sequence[dict[str, Any]]) -> dict[str, list[str]]:
    """Each term, strictest first, with the sources that bring it."""
    sources = {f"{o['name']} ({o['licence']})": o["licence"] for o in origins if "licence" in o}
    found = {
        term: [name for name, licence in sources.items() if term in terms_of(licence)]
        for term in (*_WORDING, UNRECOGNISED)
    }
    found[UNTRACED] = list(dict.fromkeys(o["name"] for o in origins if "training_data" in o))
    return {term: names for term, names in found.items() if names}
