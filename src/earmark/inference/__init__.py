"""Running trained models on audio."""
