"""Hugging Face dataset folders, with their cards."""
