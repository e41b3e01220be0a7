"""What a language model writes, read as an answer."""
