"""A batch of records as the columns of an item file, a column at a time."""
