"""The smallest diagnoser that the toy graph's sources can train."""

TOY_DIAGNOSER = {
    "speech": "mine",
    "voices": "mine",
    "noise": "noise",
    "rooms": "noise",
    "set": "plain",
    "start_from": "none",
    "drawing": {"priors": {"only": ["B1"]}, "calls": {"share": 0}},
    "lessons": [{"count": 1, "val_count": 1}],
    "network": {"width": 32, "layers": 1, "memory": 8, "echo_cue": True},
    "training": {"epochs": 2, "epoch_updates": 1, "batch_size": 2, "crop": {"seconds": 2.56}},
}
