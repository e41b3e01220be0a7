"""Keeps a secret out of text that others wrote."""

import re


def redacted(text: str, secret: str) -> str:
    """The text with "[key]" for the secret, however JSON, a URL or HTML has escaped its characters."""
    return re.sub("".join(map(_spellings, secret)), "[key]", text)


def _spellings(character: str) -> str:
    code = ord(character)
    # JSON inside a JSON string has its backslashes doubled.
    itself = character if character.isalnum() else rf"\\{{0,7}}{re.escape(character)}"
    return rf"(?:{itself}|(?i:\\{{1,4}}u{code:04x}|%{code:02x}|&#x0*{code:x};|&#0*{code};))"
