"""Results computed from predictions."""
