"""A module per generated corpus; its file name is the generator's name in params.yaml."""
