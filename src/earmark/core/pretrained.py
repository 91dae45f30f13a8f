"""The files of a pretrained model, from a folder or from the Hugging Face hub."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from earmark.core.errors import EarmarkError
from earmark.core.model_cards import read_card


@dataclass(frozen=True)
class Pretrained:
    name: str
    revision: str
    files: list[list[str]]
    """The names that each file may have, in order of preference."""

    def paths(self) -> list[Path]:
        """Once they are in the hub's cache, this uses no network."""
        from huggingface_hub import try_to_load_from_cache

        if Path(self.name).is_dir():
            held = [[Path(self.name, name) for name in names] for names in self.files]
            return [self._first_file(paths) for paths in held]
        try:
            found = [
                [try_to_load_from_cache(self.name, name, revision=self.revision) for name in names]
                for names in self.files
            ]
            cached = [[Path(path) for path in paths if isinstance(path, str)] for paths in found]
            if all(cached):
                return [paths[0] for paths in cached]
            read_card(self.name, self.revision)
            return [self._download(names) for names in self.files]
        except (OSError, ValueError) as error:
            raise EarmarkError(
                f"'{self.name}' is not a folder, is not in the hub's cache, and cannot be "
                f"downloaded: {error}\nFor a node with no internet, rerun its fetch stage with "
                "--force where there is some, and share the cache through HF_HOME"
            ) from None

    def _first_file(self, paths: list[Path]) -> Path:
        for path in paths:
            if path.is_file():
                return path
        raise EarmarkError(f"{self.name} has no {' or '.join(path.name for path in paths)}")

    def _download(self, names: list[str]) -> Path:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import RemoteEntryNotFoundError

        for name in names:
            with suppress(RemoteEntryNotFoundError):
                return Path(hf_hub_download(self.name, name, revision=self.revision))
        raise FileNotFoundError(f"the hub has no {' or '.join(names)} for it")
