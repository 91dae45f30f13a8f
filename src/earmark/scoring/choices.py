"""From what `--model` says to a loaded model. Only loading imports torch."""

import os
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Self

from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256, stamp
from earmark.core.shipped import NAME, SHIPPED
from earmark.core.workspace import CHECKPOINT

if TYPE_CHECKING:
    from earmark.inference.dnsmos import Dnsmos
    from earmark.inference.whole import WholeClips

DNSMOS = "dnsmos-p835"
PERSONALIZED = "dnsmos-p835-personalized"


@dataclass(frozen=True)
class Choice:
    name: str
    file: Path | None
    """None for Microsoft's models."""
    revision: object
    """Changes with the weights, so that neither a loaded model nor saved rows outlive them."""

    @classmethod
    def of(cls, model: str | os.PathLike[str]) -> Self:
        name = os.fspath(model)
        if name in (DNSMOS, PERSONALIZED):
            return cls(name, None, version("speechmos"))
        path = SHIPPED / "model" if name == NAME else Path(name)
        file = path / CHECKPOINT if path.is_dir() else path
        if not file.is_file():
            raise EarmarkError(
                f"no model '{name}': give {NAME}, {DNSMOS}, {PERSONALIZED}, a .safetensors file, "
                f"or a folder that holds {CHECKPOINT}"
            )
        return cls(name, file, stamp(file))

    @property
    def sha256(self) -> str:
        if self.file is None:
            return load_dnsmos(self.name == PERSONALIZED, False).weights_sha256
        return load_trained(self)[1]


@lru_cache(2)
def load_dnsmos(personalized: bool, reduced_precision: bool) -> Dnsmos:
    from earmark.inference.dnsmos import Dnsmos

    return Dnsmos(personalized, reduced_precision)


@lru_cache(2)
def load_trained(choice: Choice) -> tuple[WholeClips, str]:
    """The model, and the hash of its file."""
    from earmark.inference.published import load_checkpoint
    from earmark.inference.whole import WholeClips

    assert choice.file is not None
    checkpoint = load_checkpoint(choice.file, in_little_memory=True)
    return WholeClips(checkpoint.model, checkpoint.recipe), file_sha256(choice.file)
