"""The user's own records, read exactly from files as people save them."""
