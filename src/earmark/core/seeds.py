"""Random streams that are named, not ordered."""

import numpy as np

from earmark.core.files import fingerprint


def generator(*labels: str | int) -> np.random.Generator:
    """The stream for these labels, such as a seed and an utterance id."""
    return np.random.default_rng(int(fingerprint(*labels), 16))
