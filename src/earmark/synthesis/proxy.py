"""A stand-in for a rated corpus: damaged speech, scored against its clean copy by ViSQOL."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from earmark.audio.units import SAMPLE_RATE
from earmark.core.parallel import parallel_map
from earmark.core.progress import track
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.scanning import scan
from earmark.synthesis import storage
from earmark.synthesis.building import SetBuilder
from earmark.synthesis.rendering import Renderer
from earmark.synthesis.utterance import Utterance


@cache
def _visqol() -> Any:
    from visqol import VisqolApi

    api = VisqolApi()
    # The renderer has removed every delay, so there is nothing to search for.
    api.create(
        mode="speech",
        use_lattice_model=False,
        search_window=1,
        disable_global_alignment=True,
        disable_realignment=True,
    )
    return api


@dataclass(frozen=True)
class _Scorer:
    renderer: Renderer

    def __call__(self, utterance: Utterance) -> tuple[bytes, float]:
        damaged, reference = self.renderer.render(utterance), self.renderer.reference(utterance)
        result = _visqol().measure_from_arrays(
            reference.astype(np.float64), damaged.astype(np.float64), SAMPLE_RATE
        )
        return storage.encode(damaged), float(result.moslqo)


def build_proxy_corpus(builder: SetBuilder, folder: Path) -> Corpus:
    """Each class of damage plays the part of a system."""
    with TemporaryDirectory() as scratch:
        builder.plan(Path(scratch))
        plan = pd.read_parquet(Path(scratch, storage.PLAN))
    utterances = map(Utterance.from_row, plan.to_dict("records"))
    scored = parallel_map(_Scorer(builder.renderer), utterances, builder.jobs, chunk_size=8)
    paths = "audio/" + plan["id"] + ".flac"
    (folder / "audio").mkdir(parents=True, exist_ok=True)
    scores = []
    for path, (flac, score) in zip(paths, track(scored, "Scoring", len(plan)), strict=True):
        (folder / path).write_bytes(flac)
        scores.append(score)
    sources = builder.sources.description
    info = CorpusInfo(
        title=f"damaged {sources['speech']['title']}",
        folder=folder.as_posix(),
        licence="; ".join(dict.fromkeys(source["licence"] for source in sources.values())),
        credit="proxy scores from ViSQOL, a full-reference metric; no listener rated these clips",
        labels="proxy",
        restricted=any(source["restricted"] for source in sources.values()),
    )
    clips = plan[["id", "split"]].assign(
        path=paths,
        group=plan["speaker"],
        system=plan["distortion"],
        degradation=plan["distortion"].map(lambda code: _FAMILIES.get(code[0], code)),
        mos=scores,
    )
    return scan(info, clips, jobs=1)


_FAMILIES = {"A": "global", "B": "additive", "C": "signal-dependent", "E": "combined"}
