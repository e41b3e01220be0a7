"""The arena: models ranked by a judge's choice between pairs of their answers."""
