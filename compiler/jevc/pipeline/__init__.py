"""From spec files to item files: loading, settings, and the run of a compile."""
