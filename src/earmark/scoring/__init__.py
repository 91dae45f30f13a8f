"""Scoring users' files and arrays, and locating their damage."""
