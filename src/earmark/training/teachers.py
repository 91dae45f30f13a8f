"""Openly licensed models whose scores stand in for listeners' ratings."""

import contextlib
import io
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

import joblib
import torch
from torch.nn import functional

from earmark.audio.units import Waveform
from earmark.core.errors import EarmarkError
from earmark.core.files import fingerprint
from earmark.core.workspace import WORK
from earmark.inference.dnsmos import Dnsmos
from earmark.models.shared.hardware import autocast

_COLUMN_SAMPLES = 320
_REACH = 5
"""Distill-MOS's convolutions give a column for each 20 ms, and see under this many either way."""


@cache
def _distill_mos() -> Any:
    try:
        import distillmos
    except ImportError:
        raise EarmarkError(
            "the teacher Distill-MOS is missing: install 'earmark[release]'"
        ) from None
    with contextlib.redirect_stdout(io.StringIO()):
        network = distillmos.ConvTransformerSQAModel().eval()
    network.cnn.to(memory_format=torch.channels_last)
    return network


@cache
def _dnsmos() -> Dnsmos:
    return Dnsmos()


@torch.inference_mode()
def distill_mos(waveform: Waveform) -> float:
    """The score of a clip under 7 s.

    The model pads it with zeros to 7.68 s. Its convolutions give one column again and again
    there, so that is computed once.
    """
    network = _distill_mos()
    from distillmos.sqa import SEQ_LEN

    audio = torch.from_numpy(waveform) / (float(abs(waveform).max()) + 1e-8)
    length = (len(audio) // _COLUMN_SAMPLES + 2 * _REACH + 2) * _COLUMN_SAMPLES
    with autocast(audio.device, True):
        columns = network.cnn(functional.pad(audio, (0, length - len(audio)))[None])[0].T
        silence = columns[-_REACH].expand((SEQ_LEN - length) // _COLUMN_SAMPLES, -1)
        padded = torch.cat([columns[:-_REACH], silence, columns[-_REACH:]])
        return 1 + 4 * float(network.transformer_pool_attn(padded[None]))


def teachers_scores(waveform: Waveform) -> dict[str, float]:
    """Kept on disk by the audio's hash, so that a stopped run resumes."""
    return _remembered()(waveform)


@cache
def _remembered() -> Callable[[Waveform], dict[str, float]]:
    folder = WORK / "teachers" / fingerprint(*map(version, ("distillmos", "speechmos")))
    return joblib.Memory(folder, verbose=0).cache(_scores)


def _scores(waveform: Waveform) -> dict[str, float]:
    dnsmos = _dnsmos().official(waveform)
    columns = {"ovrl": "OVRL", "sig": "SIG", "bak": "BAK", "p808": "P808_MOS"}
    return {"distill_mos": distill_mos(waveform)} | {
        name: dnsmos[column] for name, column in columns.items()
    }
