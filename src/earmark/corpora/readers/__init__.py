"""A module per corpus layout; its file name is the reader's name in params.yaml."""
