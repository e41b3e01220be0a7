"""Specs that name a world or a public source, and the situations that they take from it."""
