"""One entry module per DVC stage."""
