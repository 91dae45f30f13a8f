"""Loading, measuring and framing 16 kHz mono audio."""
