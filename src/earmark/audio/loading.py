"""The one way from a file or an array to 16 kHz mono float32."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Protocol

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.errors import EarmarkError

CONTAINER_SUFFIXES = frozenset({".m4a", ".mp4", ".aac", ".webm", ".mka", ".wma", ".amr", ".mp3"})
AUDIO_SUFFIXES = CONTAINER_SUFFIXES | {
    ".wav", ".flac", ".ogg", ".oga", ".opus", ".aif", ".aiff", ".au", ".caf", ".w64",
}  # fmt: skip
MAX_HOURS = 4
SILENT_PEAK = 1e-4
"""-80 dB of full scale: three steps of 16-bit audio."""
_CANCELLED_ENERGY = 0.1
_BLOCK_SAMPLES = 1 << 20
_LOCAL_ONLY = {"protocol_whitelist": "none"}


class AudioError(EarmarkError):
    """Audio that cannot be used. The message gives the reason; the caller knows the name."""


class _HasExtremes(Protocol):
    def min(self) -> Any: ...
    def max(self) -> Any: ...


@dataclass(frozen=True)
class _Stream:
    rate: int
    channels: int
    seconds: float
    blocks: Iterable[Waveform]
    """Each is samples x channels."""


def find_audio(folder: Path) -> list[Path]:
    """Every audio file under `folder`, sorted. Hidden files and folders are left out."""
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        here = Path(parent).resolve()
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not here.is_relative_to(Path(parent, name).resolve())
        ]
        found += [
            Path(parent, name)
            for name in names
            if not name.startswith(".") and os.path.splitext(name)[1].lower() in AUDIO_SUFFIXES
        ]
    return sorted(found, key=str)


def load_audio(path: Path, channel: int | None = None) -> Waveform:
    """A whole file. Without `channel` (from 0), the mean of its channels.

    Where the channels cancel, so that their mean is 10 dB under what unrelated channels would
    give, the loudest one is taken.
    """
    return _to_mono(lambda: _open(path), channel)


def load_excerpt(path: Path, start: int, length: int, channel: int | None = None) -> Waveform:
    """Up to `length` samples from `start`, both at 16 kHz, seeking where the format can."""
    if path.suffix.lower() in CONTAINER_SUFFIXES:
        return load_audio(path, channel)[start : start + length].copy()
    return _to_mono(lambda: _open_sound_file(path, start, length), channel)[:length]


def decode_file(path: Path, channel: int | None, sink: IO[bytes]) -> None:
    """Write the samples that `load_audio` would give."""
    _write_mono(lambda: _open(path), channel, sink)


def decode_array(samples: NDArray[Any], rate: int, channel: int | None, sink: IO[bytes]) -> None:
    """The same for samples x channels. Integers span the whole range of their type."""

    def open_stream() -> AbstractContextManager[_Stream]:
        blocks = map(_to_float, np.array_split(samples, samples.size // _BLOCK_SAMPLES + 1))
        return nullcontext(_Stream(rate, samples.shape[1], len(samples) / rate, blocks))

    _write_mono(open_stream, channel, sink)


def _to_float(block: NDArray[Any]) -> Waveform:
    floats = block.astype(np.float32, order="C")
    if block.dtype.kind != "f":
        floats /= 2.0 ** (8 * block.itemsize - 1)
        floats -= block.dtype.kind == "u"
    return floats


def count_channels(path: Path) -> int:
    with _open(path) as stream:
        return stream.channels


def is_silent(waveform: _HasExtremes) -> bool:
    return bool(waveform.max() - waveform.min() < 2 * SILENT_PEAK)


def _open(path: Path) -> AbstractContextManager[_Stream]:
    if not path.is_file():
        raise AudioError("not a regular file" if path.exists() else "no such file")
    if path.stat().st_size == 0:
        raise AudioError("empty: the file has no bytes")
    is_container = path.suffix.lower() in CONTAINER_SUFFIXES
    return _open_container(path) if is_container else _open_sound_file(path)


@contextmanager
def _open_sound_file(path: Path, start: int = 0, length: int | None = None) -> Iterator[_Stream]:
    def blocks(file: soundfile.SoundFile, left: int) -> Iterator[Waveform]:
        size = _BLOCK_SAMPLES // file.channels
        while left and len(block := file.read(min(size, left), "float32", always_2d=True)):
            left -= len(block)
            yield block

    try:
        with soundfile.SoundFile(os.fsencode(path)) as file:
            rate = file.samplerate
            if start and file.seekable():
                file.seek(start * rate // SAMPLE_RATE)
            elif start:
                file.read(start * rate // SAMPLE_RATE, "int16")
            frames = file.frames if length is None else length * rate // SAMPLE_RATE + 8
            yield _Stream(rate, file.channels, frames / rate, blocks(file, frames))
    except soundfile.LibsndfileError as error:
        raise AudioError(f"unreadable: {error.error_string}") from None


@contextmanager
def _open_container(path: Path) -> Iterator[_Stream]:
    import av

    try:
        # A file object keeps FFmpeg from reading the name, or a playlist inside, as an address.
        with path.open("rb") as file, av.open(file, "r", options=_LOCAL_ONLY) as source:
            if not source.streams.audio:
                raise AudioError("unreadable: the file has no audio track")
            track = source.streams.audio[0]
            if not (codec := track.cctx) or not codec.rate:
                raise AudioError("unreadable: its audio's codec is unknown")
            to_float = av.AudioResampler("fltp", codec.layout, codec.rate)
            blocks = (
                np.asarray(converted.to_ndarray().T, np.float32)
                for frame in source.decode(track)
                for converted in to_float.resample(frame)
            )
            seconds = (source.duration or 0) / av.time_base
            yield _Stream(codec.rate, codec.channels, seconds, blocks)
    except (av.FFmpegError, ValueError, OSError) as error:
        raise AudioError(f"unreadable: {getattr(error, 'strerror', error)}") from None


def _refuse_too_long(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise AudioError(f"too long: {seconds / 3600:.1f} h, and the limit is {MAX_HOURS} h")


def _to_mono(
    open_stream: Callable[[], AbstractContextManager[_Stream]], channel: int | None
) -> Waveform:
    sink = io.BytesIO()
    _write_mono(open_stream, channel, sink)
    return np.frombuffer(sink.getbuffer(), np.float32)


def _write_mono(
    open_stream: Callable[[], AbstractContextManager[_Stream]], channel: int | None, sink: IO[bytes]
) -> None:
    """Mix and resample block by block, so that the source is never held whole."""
    with open_stream() as stream:
        _refuse_too_long(stream.seconds)
        if channel is not None and not 0 <= channel < stream.channels:
            raise AudioError(f"no channel {channel}: it has {stream.channels}, numbered from 0")
        resampler = None
        if stream.rate != SAMPLE_RATE:
            resampler = soxr.ResampleStream(stream.rate, SAMPLE_RATE, 1)
        mixing = channel is None and stream.channels > 1
        weights = np.full(stream.channels, 1 / stream.channels, np.float32)
        energies, mix_energy = np.zeros(stream.channels), 0.0
        for block in stream.blocks:
            mono = block @ weights if mixing else np.ascontiguousarray(block[:, channel or 0])
            if not np.isfinite(mono).all():
                raise AudioError("holds NaN or infinite samples")
            if mixing:
                energies += np.einsum("sc,sc->c", block, block)
                mix_energy += float(mono @ mono)
            sink.write((resampler.resample_chunk(mono) if resampler else mono).data)
            _refuse_too_long(sink.tell() / 4 / SAMPLE_RATE)
        if resampler:
            sink.write(resampler.resample_chunk(np.zeros(0, np.float32), last=True).data)
    if not sink.tell():
        raise AudioError("empty: it has no samples")
    if mix_energy < _CANCELLED_ENERGY * energies.sum() / len(energies) ** 2:
        sink.seek(0)
        _write_mono(open_stream, int(energies.argmax()), sink)
