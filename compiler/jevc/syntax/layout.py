"""Lines: where each declaration starts, and where each of its arms does."""

from collections.abc import Iterable, Iterator

from lark import Token

from jevc.syntax.habits import SPELLINGS

QUESTION_KINDS = ("noul", "choice", "score")
_PHRASES = ("SAYS", "ELSE", "CALLED", "UNIT")
_JOINS_ABOVE = ("_AND", "_OR", "UNLESS", "IF", "OTHERWISE")
_JOINS_BELOW = ("_AND", "_OR", "_NOT", "UNLESS", "IF", "IN", "COMMA", "EQUAL", "COMPARE")
_ARITHMETIC = ("PLUS", "MINUS", "STAR", "SLASH")


def declarations(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """The tokens of each declaration, as the grammar wants them."""
    current: list[Token] = []
    for token in tokens:
        if token.type in ("SPACE", "COMMENT"):
            continue
        if token.value in SPELLINGS:
            token = token.update(*SPELLINGS[token.value])
        if current and token.column == 1 and token.type != "RPAR":
            yield _arrange(current)
            current = []
        current.append(token)
    if current:
        yield _arrange(current)


def _arrange(tokens: list[Token]) -> list[Token]:
    keyword = tokens[0].value
    if keyword == "skill":
        return _with_skill_name(tokens)
    if keyword in QUESTION_KINDS:
        tokens = [token for place, token in enumerate(tokens) if token.type != "COLON" or place > 3]
        return tokens[:2] + _with_breaks(tokens[2:], phrases=False)
    if keyword == "let" and len(tokens) > 4 and tokens[3].value in ("points", "first"):
        body = _with_breaks([token for place, token in enumerate(tokens[3:]) if (place, token) != (1, ":")])
        if any(token.type == "_BREAK" for token in body) and body[1].type in ("_BREAK", *_PHRASES):
            return tokens[:3] + body
    return tokens


def _with_skill_name(tokens: list[Token]) -> list[Token]:
    """`rules/rental` is one word, and no division."""
    if len(tokens) < 2 or tokens[1].type == "STRING":
        return tokens
    end = 2
    while end < len(tokens) and tokens[end].start_pos == tokens[end - 1].end_pos:
        end += 1
    name = tokens[1].update("SKILL_NAME", "".join(tokens[1:end]))
    name.end_pos = tokens[end - 1].end_pos
    return [tokens[0], name, *tokens[end:]]


def _with_breaks(tokens: list[Token], *, phrases: bool = True) -> list[Token]:
    arranged = tokens[:1]
    depth = 0
    for place in range(1, len(tokens)):
        before, token = tokens[place - 1], tokens[place]
        depth += (before.type == "LPAR") - (before.type == "RPAR")
        is_phrase = token.type in _PHRASES and [t.type for t in tokens[place + 1 : place + 2]] == ["STRING"]
        runs_on = (
            depth > 0
            or before.type in _JOINS_BELOW + _ARITHMETIC
            or before.value == ".."
            or token.type in _JOINS_ABOVE
            or (phrases and is_phrase)
        )
        if token.line != before.end_line and not runs_on:
            arranged.append(before.update("_BREAK", ""))
        arranged.append(token)
    return arranged
