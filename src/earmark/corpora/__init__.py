"""Corpora on disk become manifests."""
