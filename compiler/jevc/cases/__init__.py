"""Where cases come from: a search over a policy, worlds, public sources and the user's records."""
