"""The kinds of damage, a module per family."""
