"""Probes: rows that differ from an item, their base, in one respect."""
