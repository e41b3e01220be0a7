"""Finds what a model's errors have in common, beyond the listed slips. `search.explain` is the way in."""
