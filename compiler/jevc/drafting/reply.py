"""Finds the spec in a model's reply."""

import re

from markdown_it import MarkdownIt

from jevc.eval.replies.reasoning import split_reasoning

_FACT = re.compile(r"(?m)^fact\s")
_QUESTION = re.compile(r"(?m)^(noul|choice|score|number|date)\s+\w+\s")


def spec_in(reply: str) -> str | None:
    """The last fenced block that is a whole spec, or else the longest. Others are sketches and snippets."""
    # A model may open its block at the end of a sentence, where Markdown sees none.
    text = re.sub(r"(?<=[^\s`>])[ \t]*(```jev[ \t\r]*\n)", r"\n\1", split_reasoning(reply)[1])
    blocks = [token.content for token in MarkdownIt().parse(text) if token.type == "fence"]
    whole = [block for block in blocks if _FACT.search(block) and _QUESTION.search(block)]
    return whole[-1] if whole else max(filter(str.strip, blocks), key=len, default=None)
