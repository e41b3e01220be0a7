"""`jevc diff`: where two versions of a policy decide differently."""
