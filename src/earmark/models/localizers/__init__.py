"""A module per distortion localizer."""
