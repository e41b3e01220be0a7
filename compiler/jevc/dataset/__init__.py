"""The one path from cases to rows, and the commands that look into rows."""
