"""The intermediate representation: a checked policy, typed and shaped as its source is."""
