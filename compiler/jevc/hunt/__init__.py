"""Tests a model as a property-based test does a function. `hunt.hunt` is the way in."""
