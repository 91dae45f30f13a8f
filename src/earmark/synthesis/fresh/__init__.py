"""Damaged speech that is drawn anew each time, and never stored."""
