"""The `evaluation` section of params.yaml."""

from earmark.core.schema import Schema


class Evaluation(Schema):
    corpora: list[str]
    """Every run is also tested on these corpora's test splits, and its embeddings projected."""
