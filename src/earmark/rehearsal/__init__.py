"""The `paper` profile at a size that runs anywhere, on stand-ins for all that it downloads."""
