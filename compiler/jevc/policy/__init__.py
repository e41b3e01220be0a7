"""Names and types resolved: the checked, immutable policy."""
