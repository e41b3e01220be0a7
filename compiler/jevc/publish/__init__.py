"""Items in the forms that other tools open: a Hugging Face dataset, harness tasks, training rows."""
