"""What a policy means: the evaluators, the solver, proofs and misreadings."""
