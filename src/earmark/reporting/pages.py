"""HTML pages that are one file each, and work offline."""

import base64
import io
from pathlib import Path

import jinja2
import numpy as np

from earmark.audio.spectra import stft
from earmark.audio.units import Waveform
from earmark.core.files import write_text
from earmark.reporting.layout import pieces
from earmark.reporting.marks import MARK


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def spectrogram_url(waveform: Waveform) -> str:
    """A picture of 0 to 8 kHz over 80 dB, with no axes, so that time maps straight to its width."""
    from matplotlib import colormaps
    from PIL import Image

    level = 20 * np.log10(np.abs(stft(waveform)).T[::-1] + 1e-9)
    colours = colormaps["magma"]((level - level.max()) / 80 + 1, bytes=True)
    file = io.BytesIO()
    Image.fromarray(colours[..., :3]).save(file, "JPEG", quality=80)
    return data_url(file.getvalue(), "image/jpeg")


def _number(value: float | None, digits: int = 3) -> str:
    return "n/a" if value is None else f"{value:.{digits}f}"


def write_page(template: str, path: Path, **content: object) -> None:
    """Everything in `content` is escaped, so names from users' data stay text."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("earmark.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": _number, "thousands": "{:,}".format}
    environment.globals["pieces"] = pieces
    write_text(path, environment.get_template(template).render(mark=MARK.get(), **content))
