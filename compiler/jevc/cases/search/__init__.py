"""From a policy to records: what each item must show, how it is found, and missing facts."""
