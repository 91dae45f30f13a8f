"""A row of scores for each file."""

from dataclasses import dataclass

from earmark.core.errors import EarmarkError
from earmark.core.shipped import NAME
from earmark.scoring.choices import PERSONALIZED, Choice, load_dnsmos, load_trained
from earmark.scoring.tasks import DECIMALS, Heard, Row, Task, on_scale, require_finite

SCALES = ("mos", "sig", "bak", "p808")
"""The outputs that are opinion scores, from 1 to 5."""


@dataclass(frozen=True)
class Score(Task):
    model: Choice

    def columns(self) -> list[str]:
        names = sorted(self._outputs(), key=lambda name: name != "mos")
        return self.framed([*names, *(f"{name}_raw" for name in names if name in SCALES)])

    @property
    def suits_threads(self) -> bool:
        return self.model.name == NAME

    def provenance(self) -> Row:
        return {"model": self.model.name, "weights_sha256": self.model.sha256}

    def rows(self, heard: Heard, threads: int) -> list[Row]:
        if self.model.file is None:
            dnsmos = load_dnsmos(self.model.name == PERSONALIZED, False)
            scores = dnsmos.whole(heard.waveform, threads)
        else:
            prediction = load_trained(self.model)[0](heard.waveform, threads)
            scores = {name: float(prediction[name]) for name in self._outputs()}
        require_finite(list(scores.values()))
        row: Row = {}
        for name, value in scores.items():
            row |= on_scale(name, value) if name in SCALES else {name: round(value, DECIMALS)}
        return [row]

    def _outputs(self) -> list[str]:
        if self.model.file is None:
            return list(SCALES)
        network, _ = load_trained(self.model)
        if "mos" not in network.dimensions:
            raise EarmarkError(f"{self.model.name} is a localizer, and gives no MOS: use locate")
        return [name for name, axes in network.dimensions.items() if axes == 0]
