"""A set's description in MLCommons Croissant 1.0. Its paths are relative to the set's folder."""

from pathlib import Path
from typing import Any

from earmark.core.files import file_sha256
from earmark.synthesis.storage import MANIFEST, StoredSet

_TERMS = (
    "citeAs", "column", "extract", "field", "fileObject", "fileProperty", "fileSet", "format",
    "includes", "isLiveDataset", "jsonPath", "key", "md5", "parentField", "path", "recordSet",
    "references", "regex", "repeated", "replace", "separator", "source", "subField", "transform",
)  # fmt: skip
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
} | {term: f"cr:{term}" for term in _TERMS}
_FIELDS = {
    "id": ("Text", "The utterance. Its audio is <id>.flac in its shard."),
    "split": ("Text", "train, val or test."),
    "speaker": ("Text", "The speaker of the source file."),
    "distortion": ("Text", "The code of its class of damage."),
    "source": ("Text", "The file of speech, inside its corpus."),
    "offset": ("Integer", "Where the utterance starts in that file, in samples at 16 kHz."),
    "num_samples": ("Integer", "Its length at 16 kHz."),
    "labels": ("Integer", "For each 160 ms frame, 1 if it is damaged."),
    "steps": ("Text", "As JSON, each span's effects with every drawn value."),
    "shard": ("Text", "The tar file that holds its audio."),
}


def as_croissant(folder: Path) -> dict[str, Any]:
    stored = StoredSet(folder)
    sources = stored.description["sources"]
    files = {MANIFEST: "application/x-parquet"}
    files |= dict.fromkeys(stored.manifest["shard"], "application/x-tar")
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"utterances/{column}",
            "name": column,
            "description": description,
            "dataType": f"sc:{kind}",
            "repeated": column == "labels",
            "source": {"fileObject": {"@id": MANIFEST}, "extract": {"column": column}},
        }
        for column, (kind, description) in _FIELDS.items()
    ]
    origins = "; ".join(f"{role}: {s['title']} ({s['licence']})" for role, s in sources.items())
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": folder.resolve().name,
        "description": f"{len(stored):,} utterances with damaged spans, made from {origins}.",
        "identifier": stored.description["fingerprint"],
        "license": list(dict.fromkeys(source["licence"] for source in sources.values())),
        "distribution": [
            {"@type": "cr:FileObject", "@id": name, "name": name, "contentUrl": name}
            | {"encodingFormat": form, "sha256": file_sha256(folder / name)}
            for name, form in files.items()
        ],
        "recordSet": [
            {"@type": "cr:RecordSet", "@id": "utterances", "name": "utterances", "field": fields}
        ],
    }
