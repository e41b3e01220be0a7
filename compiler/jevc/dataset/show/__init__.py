"""`jevc show`: an item, and why it has its gold."""
