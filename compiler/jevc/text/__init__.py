"""A policy as words, from the same IR that gives the gold; and the sandbox for templates."""
