"""What a policy means: lowering, the evaluator, the Z3 encoding, proofs and mutants."""
