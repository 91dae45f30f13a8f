"""The rows of Microsoft's dnsmos_local.py."""

from dataclasses import dataclass

from earmark.scoring.choices import PERSONALIZED, Choice, load_dnsmos
from earmark.scoring.tasks import Heard, Row, Task

NUMBERS = [
    "len_in_sec", "sr", "num_hops", "OVRL_raw", "SIG_raw", "BAK_raw", "OVRL", "SIG", "BAK",
    "P808_MOS",
]  # fmt: skip
COLUMNS = ["", "filename", *NUMBERS]


@dataclass(frozen=True)
class Official(Task):
    """The script's table has no place for a model's name, or for a file without scores."""

    model: Choice
    reduced_precision: bool

    def columns(self) -> list[str]:
        return COLUMNS

    def provenance(self) -> Row:
        return {}

    def rows(self, heard: Heard, threads: int) -> list[Row]:
        dnsmos = load_dnsmos(self.model.name == PERSONALIZED, self.reduced_precision)
        return [{"filename": str(heard.source), **dnsmos.official(heard.waveform, threads)}]

    def failure(self, reason: str) -> list[Row]:
        return []
