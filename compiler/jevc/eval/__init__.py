"""Testing models: asking them, scoring their answers, and ranking them."""
