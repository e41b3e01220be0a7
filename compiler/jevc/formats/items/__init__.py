"""The row model, and reading and writing item files."""
