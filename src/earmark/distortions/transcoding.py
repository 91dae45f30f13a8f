"""Audio through a real encoder and decoder, in this process, with the delay removed."""

import io
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

import av
import numpy as np
import soundfile
import soxr

from earmark.audio.editing import fit
from earmark.audio.units import SAMPLE_RATE, Waveform, to_pcm16


@dataclass(frozen=True)
class Format:
    encoder: str
    rate: int
    kbps: Sequence[float]
    """The rates that the codec has."""
    usual_kbps: float
    delay: int = 0
    """Samples at `rate` that the decoder does not skip by itself."""
    decoder: str | None = None


FORMATS = {
    "opus": Format("libopus", 16_000, range(6, 129), 24),
    "mp3": Format("libmp3lame", 16_000, (8, 16, 24, 32, 40, 48, 56, 64), 32, 1105, "mp3float"),
    "aac": Format("aac", 16_000, range(8, 65), 32, delay=1024),
    "g711": Format("pcm_mulaw", 8_000, (64,), 64),
    "g711a": Format("pcm_alaw", 8_000, (64,), 64),
    "g722": Format("g722", 16_000, (64,), 64, delay=22),
    "g723_1": Format("g723_1", 8_000, (6.3,), 6.3, delay=60),
    "g726": Format("g726", 8_000, (16, 24, 32, 40), 32),
    "gsm": Format("GSM610", 8_000, (13,), 13),
}


def resample(waveform: Waveform, source_rate: float, target_rate: float) -> Waveform:
    if source_rate == target_rate:
        return waveform
    return soxr.resample(waveform, source_rate, target_rate)


def transcode(speech: Waveform, name: str, kbps: float, lost: Container[int] = ()) -> Waveform:
    """`lost` numbers the Opus packets that never arrive, and that the decoder conceals."""
    codec = FORMATS[name]
    samples = np.pad(resample(speech, SAMPLE_RATE, codec.rate), (0, codec.delay))
    if name == "gsm":
        decoded, rate = _through_libsndfile(samples, codec), codec.rate
    else:
        decoded, rate = _through_ffmpeg(samples, codec, kbps, lost)
    return fit(resample(decoded[codec.delay :], rate, SAMPLE_RATE), len(speech))


def _through_libsndfile(samples: Waveform, codec: Format) -> Waveform:
    file = io.BytesIO()
    soundfile.write(file, to_pcm16(samples), codec.rate, codec.encoder, format="WAV")
    file.seek(0)
    return soundfile.read(file, dtype="float32")[0]


def _through_ffmpeg(
    samples: Waveform, codec: Format, kbps: float, lost: Container[int]
) -> tuple[Waveform, int]:
    encoder: Any = av.CodecContext.create(codec.encoder, "w")
    decoder: Any = av.CodecContext.create(codec.decoder or codec.encoder, "r")
    for context in (encoder, decoder):
        context.sample_rate, context.layout, context.thread_count = codec.rate, "mono", 1
    encoder.format = encoder.codec.audio_formats[0].name
    encoder.bit_rate = round(kbps * 1000)
    encoder.open()
    decoder.extradata = encoder.extradata
    if codec.encoder == "g726":
        decoder.options = {"bits_per_coded_sample": str(round(kbps) // 8)}

    frame = av.AudioFrame.from_ndarray(to_pcm16(samples)[None], "s16", "mono")
    frame.sample_rate, frame.pts = codec.rate, 0
    frames = []
    for number, packet in enumerate(encoder.encode(frame) + encoder.encode(None)):
        # Only the bytes pass, since FFmpeg's versions differ in what they tell a decoder to skip.
        # An Opus packet cut down to its first byte is an empty frame, which means "conceal".
        frames += decoder.decode(av.Packet(bytes(packet)[: 1 if number in lost else None]))
    decoded = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    scale = 32768 if decoded.dtype == np.int16 else 1
    return np.divide(decoded, scale, dtype=np.float32), frames[0].sample_rate
