"""The language server: it shows an editor what the other passes know of a spec."""
