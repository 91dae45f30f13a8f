"""Time stretch and pitch shift by the two textbook methods, whose artefacts differ."""

from typing import Literal

import av
import av.filter
import numpy as np

from earmark.audio.editing import fit
from earmark.audio.spectra import istft, stft
from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.distortions.prosody import PitchShift, Stretching, TimeStretch
from earmark.distortions.ranges import Weights

type Method = Literal["wsola", "vocoder_512", "vocoder_1024", "vocoder_2048"]


def _phase_vocoder(speech: Waveform, rate: float, size: int) -> Waveform:
    spectrum = stft(speech, size)
    positions = np.arange(0, len(spectrum) - 1, rate, dtype=np.float32)
    earlier, weight = positions.astype(int), (positions % 1)[:, None]
    magnitude, phase = np.abs(spectrum), np.angle(spectrum)
    magnitude = (1 - weight) * magnitude[earlier] + weight * magnitude[earlier + 1]
    advance = np.diff(phase, axis=0)[earlier]
    phase = phase[0] + advance.cumsum(axis=0) - advance
    return istft(magnitude * (np.cos(phase) + 1j * np.sin(phase)), round(len(speech) / rate))


def _wsola(speech: Waveform, rate: float) -> Waveform:
    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=SAMPLE_RATE, format="flt", layout="mono")
    graph.link_nodes(source, graph.add("atempo", str(rate)), graph.add("abuffersink")).configure()
    frame = av.AudioFrame.from_ndarray(speech[None], "flt", "mono")
    frame.sample_rate = SAMPLE_RATE
    graph.push(frame)
    graph.push(None)
    pieces = []
    while True:
        try:
            pieces.append(graph.pull().to_ndarray()[0])
        except EOFError:
            return fit(np.concatenate(pieces), round(len(speech) / rate))


class Textbook(Stretching):
    method: Method

    def stretch(self, speech: Waveform, rate: float) -> Waveform:
        if self.method == "wsola":
            return _wsola(speech, rate)
        return _phase_vocoder(speech, rate, int(self.method.removeprefix("vocoder_")))


class TextbookStretch(Textbook, TimeStretch):
    class Prior(TimeStretch.Prior):
        method: Weights[Method]


class TextbookShift(Textbook, PitchShift):
    class Prior(PitchShift.Prior):
        method: Weights[Method]
