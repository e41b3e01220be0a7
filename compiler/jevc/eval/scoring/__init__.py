"""Metrics, the diagnosis of misreadings (from `meta` alone) and the report."""
