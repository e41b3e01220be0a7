"""jevc: a compiler from policies to benchmarks."""
