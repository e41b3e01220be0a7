"""Two versions of a policy, as one that the evaluator and the solver can take."""
