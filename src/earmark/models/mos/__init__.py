"""A module per MOS model; its file name is the model's name in params.yaml."""
