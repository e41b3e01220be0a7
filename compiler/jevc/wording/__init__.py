"""A policy as text, from the same tree that gives the gold."""
