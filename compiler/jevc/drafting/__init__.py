"""Has a chat model write a spec from a document, and sets out what its author must review."""
