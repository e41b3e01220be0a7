"""Chooses the four amounts that an item offers, so that they show misreadings and hide the gold."""
