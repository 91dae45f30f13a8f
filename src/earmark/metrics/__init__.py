"""Agreement between predictions and labels."""
