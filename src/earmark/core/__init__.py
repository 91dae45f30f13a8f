"""Plumbing that every other subpackage uses."""
