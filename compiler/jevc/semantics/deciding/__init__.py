"""Applies a policy to the user's own records."""
