"""Damage beyond the paper's recipe, and other ways to make its classes. No stored set uses them."""
