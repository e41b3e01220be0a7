"""A policy as words, in two steps: `plan`, then `realiser`. `templates` is the sandbox for templates."""
