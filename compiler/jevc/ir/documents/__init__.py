"""The owner's document: where each quote stands in it, and where each param's value does."""
