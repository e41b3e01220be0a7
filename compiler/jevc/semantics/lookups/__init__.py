"""What is proved of a `table by`, and how one is misread."""
