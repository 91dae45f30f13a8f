"""The one training loop and its data."""
