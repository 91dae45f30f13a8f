"""The paper's classes and the wider ones. A code's part before '_' is the class that it is."""

from earmark.distortions import packets, vocoder
from earmark.distortions.catalogue import CATALOGUE, Entry
from earmark.distortions.wider import chopping, circuits, enhancement, framing, interference, tempo

WIDER_CATALOGUE = CATALOGUE | {
    "A3_bits": Entry("few bits", circuits.FewBits, "speech"),
    "A4_crude": Entry("resampling with no filter", circuits.CrudeResampling, "speech"),
    "A5_simulated": Entry("simulated room", interference.SimulatedReverb, "anywhere"),
    "B3_reshaped": Entry("reshaped noise", interference.ReshapedNoise, "anywhere"),
    "B3_babble": Entry("babble", interference.Babble, "anywhere"),
    "C2_overdrive": Entry("overdrive", circuits.Overdrive, "speech"),
    "C4_causal": Entry("causal filtering", circuits.CausalFiltering, "speech"),
    "C5_causal": Entry("causal band limit", circuits.CausalBandLimit, "speech"),
    "C6_chop": Entry("choppy audio", chopping.Chop, "speech"),
    "C6_opus": Entry("Opus packet loss", packets.OpusLoss, "speech"),
    "C7_sized": Entry("phase randomization", framing.SizedPhase, "speech"),
    "C8_textbook": Entry("time stretch", tempo.TextbookStretch, "speech"),
    "C9_textbook": Entry("pitch shift", tempo.TextbookShift, "speech"),
    "C10_sized": Entry("spectral smoothing", framing.SizedSmoothing, "speech"),
    "C11_sized": Entry("mel reconstruction", framing.SizedMel, "speech"),
    "C12_wide": Entry("vocoder mismatch", vocoder.VocoderMismatch, "speech"),
    "echo": Entry("echo", interference.Echo, "speech"),
    "talker": Entry("competing talker", interference.CompetingTalker, "speech"),
    "enhancement": Entry("enhancement artefacts", enhancement.Enhancement, "speech"),
}
