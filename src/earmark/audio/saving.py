"""Writing a waveform to a file."""

import io
from pathlib import Path
from typing import Any

import soundfile
from numpy.typing import NDArray

from earmark.audio.units import SAMPLE_RATE
from earmark.core.files import write_bytes


def save_audio(path: Path, samples: NDArray[Any]) -> None:
    """Given the path itself, libsndfile cuts a FLAC short on a full disk and reports nothing."""
    soundfile.write(file := io.BytesIO(), samples, SAMPLE_RATE, format=path.suffix[1:])
    write_bytes(path, file.getvalue())
