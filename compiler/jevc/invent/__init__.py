"""Invents policies from domains, as ordinary specs."""
