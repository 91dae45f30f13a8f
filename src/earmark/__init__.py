"""A reproducible pipeline for speech quality assessment."""
