"""Items as the tasks of evaluation harnesses, and as training rows."""
