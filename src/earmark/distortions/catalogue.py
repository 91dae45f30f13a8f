"""The built-in classes, by the codes of the DAMOS paper's Table I."""

from typing import Literal, NamedTuple

from earmark.distortions import (
    amplitude,
    bandwidth,
    codecs,
    noise,
    packets,
    prosody,
    reverb,
    spectral,
    vocoder,
)
from earmark.distortions.base import Distortion

type Placement = Literal["anywhere", "speech"]


class Entry(NamedTuple):
    title: str
    effect: type[Distortion]
    placement: Placement


CATALOGUE = {
    "A1": Entry("codec", codecs.Codec, "anywhere"),
    "A2": Entry("codec tandem", codecs.Tandem, "anywhere"),
    "A3": Entry("low bitrate", codecs.LowBitrate, "anywhere"),
    "A4": Entry("resampling", bandwidth.Resampling, "anywhere"),
    "A5": Entry("reverberation", reverb.Reverb, "anywhere"),
    "B1": Entry("white noise", noise.WhiteNoise, "anywhere"),
    "B2": Entry("pink noise", noise.PinkNoise, "anywhere"),
    "B3": Entry("real noise", noise.RealNoise, "anywhere"),
    "C1": Entry("MNRU", amplitude.Mnru, "speech"),
    "C2": Entry("clipping", amplitude.Clipping, "speech"),
    "C3": Entry("gain", amplitude.Gain, "speech"),
    "C4": Entry("filtering", bandwidth.Filtering, "speech"),
    "C5": Entry("bandwidth compression", bandwidth.BandLimit, "speech"),
    "C6": Entry("packet loss", packets.PacketLoss, "speech"),
    "C7": Entry("phase randomization", spectral.PhaseRandomization, "speech"),
    "C8": Entry("time stretch", prosody.TimeStretch, "speech"),
    "C9": Entry("pitch shift", prosody.PitchShift, "speech"),
    "C10": Entry("spectral smoothing", spectral.SpectralSmoothing, "speech"),
    "C11": Entry("mel reconstruction", spectral.MelReconstruction, "speech"),
    "C12": Entry("vocoder mismatch", vocoder.VocoderMismatch, "speech"),
    "opus_loss": Entry("Opus packet loss", packets.OpusLoss, "speech"),
}
