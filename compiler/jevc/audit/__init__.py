"""Looks into policies and items that exist: verify, show and diff."""
