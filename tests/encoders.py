"""Tiny encoders of the real classes, with random weights."""

from earmark.rehearsal.encoders import save_wav2vec2, save_wavlm, save_whisper

__all__ = ["save_wav2vec2", "save_wavlm", "save_whisper"]
