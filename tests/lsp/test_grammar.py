"""The TextMate grammar knows the words that the parser does, and no others."""

import json
import re

from lark import Lark

from jevc import assets
from jevc.ir.header import STATES
from jevc.syntax import layout, times


def patterns(rule):
    if isinstance(rule, dict):
        yield from (rule[key] for key in ("match", "begin") if key in rule)
    if isinstance(rule, dict | list):
        for part in rule.values() if isinstance(rule, dict) else rule:
            yield from patterns(part)


def coloured_words(pattern):
    """Those outside its lookarounds. A final `s?` makes two."""
    plain, depth, looking = "", 0, 0
    for part in re.findall(r"\\x\{\w+\}|\\.|\[(?:\\.|[^\]])*\]|\(\?<?[=!]|.", pattern):
        depth += part.startswith("(")
        looking = looking or depth * part.startswith("(?")
        plain += part if len(part) == 1 and not looking else " "
        looking *= not (part == ")" and depth == looking)
        depth -= part == ")"
    return re.findall("[a-z]{2,}", re.sub(r"(\w+)s\?", r"\1 \1s", plain))


def test_its_keywords_are_those_of_the_language():
    terminals = Lark(assets.GRAMMAR.read_text(encoding="utf-8"), parser="lalr", lexer="basic").terminals
    literals = {terminal.pattern.value for terminal in terminals if terminal.pattern.value.isalpha()}
    declared = {*layout.AMOUNT_KINDS, *times.UNITS, "table"}  # jev.lark leaves these terminals to the code
    grammar = json.loads(assets.GRAMMAR.with_name("jev.tmLanguage.json").read_text(encoding="utf-8"))
    coloured = {word for pattern in patterns(grammar) for word in coloured_words(pattern)}
    assert coloured == literals | declared | set(STATES)
