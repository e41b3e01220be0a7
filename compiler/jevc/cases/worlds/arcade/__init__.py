"""Arcade games. Each world draws a position, plays every legal move in it, and marks the best."""
