"""How many threads torch gives to one operation."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """The caller's own setting is put back afterwards."""
    before = torch.get_num_threads()
    if before != count:  # Setting it empties oneDNN's cache of kernels.
        torch.set_num_threads(count)
    try:
        yield
    finally:
        if before != count:
            torch.set_num_threads(before)
