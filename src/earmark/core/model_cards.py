"""What the card of a model on the Hugging Face hub, or in a folder, says of it."""

from pathlib import Path

CARD = "README.md"
UNREAD = "unknown: its model card was not fetched"


def read_card(name: str, revision: str, cached_only: bool = False) -> dict[str, str]:
    """Its `licence` and, from the hub, the commit as `revision`. Empty without a card.

    Call it where the model is fetched, so that the card is in the cache beside it.
    """
    from huggingface_hub import hf_hub_download

    if Path(name).is_dir():
        return {"licence": _licence(Path(name, CARD))}
    try:
        path = Path(hf_hub_download(name, CARD, revision=revision, local_files_only=cached_only))
    except OSError, ValueError:
        return {}
    return {"licence": _licence(path), "revision": path.parent.name}


def _licence(card: Path) -> str:
    from huggingface_hub import metadata_load
    from yaml import YAMLError

    try:
        fields = metadata_load(card) or {}
    except FileNotFoundError, ValueError, YAMLError:
        fields = {}
    stated = fields.get("license_name") or fields.get("license") or "not stated"
    return ", ".join(map(str, stated)) if isinstance(stated, list) else str(stated)
