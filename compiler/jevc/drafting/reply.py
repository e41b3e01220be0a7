"""Finds the spec in a model's reply."""

import re
from textwrap import dedent

from markdown_it import MarkdownIt

from jevc.eval.replies.reasoning import split_reasoning
from jevc.syntax.source import tidied

_FACT = re.compile(r"(?m)^fact\s")
_QUESTION = re.compile(r"(?m)^(noul|choice|score|number|date)\s+\w+\s")


def spec_in(reply: str) -> str | None:
    """The last fenced block that is a whole spec, or else the longest. Others are sketches and snippets."""
    # A model may open its block at the end of a sentence, where Markdown sees none.
    text = re.sub(r"(?<=[^\s`>])[ \t]*(```jev[ \t\r]*\n)", r"\n\1", split_reasoning(reply)[1])
    blocks = [dedent(token.content) for token in MarkdownIt().parse(text) if token.type == "fence"]
    whole = list(filter(is_whole, blocks or [tidied(text)]))  # a reply may be the bare spec
    return whole[-1] if whole else max(filter(str.strip, blocks), key=len, default=None)


def is_whole(spec: str) -> bool:
    """Whether it has facts and a question, sound or not."""
    return bool(_FACT.search(spec) and _QUESTION.search(spec))
