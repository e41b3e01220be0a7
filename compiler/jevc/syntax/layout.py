"""Lines: where each declaration starts, and where each of its arms does."""

from collections.abc import Iterable
from itertools import groupby, pairwise, takewhile

from lark import Token

from jevc.syntax import bars
from jevc.syntax.diagnostics import Diagnostic, nearest
from jevc.syntax.habits import SPELLINGS, span_of

AMOUNT_KINDS = ("number", "date")
QUESTION_KINDS = ("noul", "choice", "score", *AMOUNT_KINDS)
_HEADER_KEYS = ("skill", "items", "missing", "license", "source", "split", "state", "world", "dataset")
_SURE_STARTERS = ("fact", "param", "let", "assume", "expect", *QUESTION_KINDS, *_HEADER_KEYS)
STARTERS = (*_SURE_STARTERS, "pick", "document")  # `pick` is a type too, and `document` may start an arm
JOINS_BELOW = (
    *("_AND", "_OR", "_NOT", "UNLESS", "IF", "IN", "COMMA", "EQUAL", "COMPARE"),
    *("PLUS", "MINUS", "STAR", "SLASH"),
)
_JOINS_ABOVE = ("_AND", "_OR", "UNLESS", "IF", "OTHERWISE")
_PHRASES = ("SAYS", "ELSE", "CALLED", "UNIT", "TELLS", "PER")


def declarations(tokens: Iterable[Token]) -> tuple[list[list[Token]], list[Diagnostic]]:
    """The tokens of each declaration as the grammar wants them, and the lines that are wrongly indented.

    Such a line is put where it was meant to be, and a run of them is one mistake.
    """
    groups: list[list[Token]] = []
    slips: list[Diagnostic] = []
    last_slip = None
    for line in _lines(tokens):
        first, slip = line[0], None
        begins = not groups or (first.column == 1 and first.type != "RPAR")
        if groups and begins and _continues(groups[-1], line):
            begins, slip = False, ("this line belongs to the declaration above", "indent it")
        elif not begins and _declares(line):
            begins, slip = True, ("a declaration starts in column one", "take out the space before it")
        if slip and slip != last_slip:
            slips.append(Diagnostic(slip[0], span_of(first), slip[1]))
        last_slip = slip or (None if begins else last_slip)
        if begins:
            groups.append([])
        groups[-1] += line
    return [_arranged(group) for group in groups], slips


def lines_of(tokens: list[Token]) -> list[list[Token]]:
    """A table's head, and then each of its arms."""
    return [list(line) for is_break, line in groupby(tokens, lambda t: t.type == "_BREAK") if not is_break]


def parentheses(tokens: list[Token]) -> tuple[dict[int, int], list[int]]:
    """Where each opening parenthesis is closed, and the places of those that never are."""
    closed: dict[int, int] = {}
    still_open: list[int] = []
    for place, token in enumerate(tokens):
        if token.type == "LPAR":
            still_open.append(place)
        elif token.type == "RPAR" and still_open:
            closed[still_open.pop()] = place
    return closed, still_open


def _lines(tokens: Iterable[Token]) -> list[list[Token]]:
    lines: list[list[Token]] = []
    for token in tokens:
        if token.type not in ("SPACE", "COMMENT"):
            if not lines or token.line != lines[-1][-1].end_line:
                lines.append([])
            lines[-1].append(token.update(*SPELLINGS[token.value]) if token.value in SPELLINGS else token)
    return lines


def _continues(above: list[Token], line: list[Token]) -> bool:
    first = line[0]
    if first.value in STARTERS:
        return False
    if first.value == "|":
        return bool(above[0].value == "let")
    if (
        first.type in (*_PHRASES, *_JOINS_ABOVE, "WHEN", "LEVELS", "UNSTATED")
        or above[-1].type in JOINS_BELOW
    ):
        return True
    if _is_list(above) and _is_field(line):
        return True
    is_table = above[0].value in QUESTION_KINDS or _after(above, "EQUAL") in ("points", "first")
    is_arm = any(token.type in ("IF", "OTHERWISE") for token in line)
    return is_table and is_arm and not nearest(first.value, ["expect"])


def _after(tokens: list[Token], sign: str) -> str:
    """The word after a declaration's first `=` or `:`."""
    return next((str(word) for mark, word in pairwise(tokens) if mark.type == sign), "")


def _is_list(tokens: list[Token]) -> bool:
    return tokens[0].value in ("fact", "param") and _after(tokens, "COLON") == "list"


def _is_field(line: list[Token]) -> bool:
    return any(token.type == "COLON" for token in line)


def _declares(line: list[Token]) -> bool:
    """No other line can start with one of these words and go on with a name or a number."""
    return len(line) > 1 and line[0].value in _SURE_STARTERS and line[1].type in ("NAME", "NUMBER")


def _arranged(tokens: list[Token]) -> list[Token]:
    keyword = tokens[0].value
    if keyword == "skill":
        return _with_skill_name(tokens)
    if keyword in QUESTION_KINDS:
        tokens = [token for place, token in enumerate(tokens) if token.type != "COLON" or place > 3]
        if is_amount := keyword in AMOUNT_KINDS:
            tokens[0] = tokens[0].update("AMOUNT_KIND")
        return tokens[:2] + _with_breaks(tokens[2:], phrases=is_amount)
    if place := bars.opening(tokens):
        return bars.arranged(tokens, place)
    if _is_list(tokens):
        head, *lines = _lines(tokens)
        for line in lines:
            head += [head[-1].update("_BREAK", ""), *line] if _is_field(line) and _is_field(head) else line
        return head
    if keyword == "let" and _after(tokens, "EQUAL") in ("points", "first"):
        start = [token.type for token in tokens].index("EQUAL") + 1
        body = _with_breaks([t for place, t in enumerate(tokens[start:]) if (place, t) != (1, ":")])
        if any(token.type == "_BREAK" for token in body) and body[1].type in ("_BREAK", *_PHRASES):
            return tokens[:start] + body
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


def _is_citation(before: list[Token], rest: list[Token]) -> bool:
    """An option may be called `per`. It then has a condition, or else the arms of its question have none."""
    if rest[0].type != "PER" or (rest[2:] and rest[2].type in ("IF", "OTHERWISE")):
        return False
    arm = takewhile(lambda token: token.type != "_BREAK", reversed(before))
    return any(token.type in ("IF", "OTHERWISE") for token in arm)


def _with_breaks(tokens: list[Token], *, phrases: bool = True) -> list[Token]:
    arranged = tokens[:1]
    closed, enclosed_until = parentheses(tokens)[0], 0
    for place in range(1, len(tokens)):
        before, token = tokens[place - 1], tokens[place]
        enclosed_until = max(enclosed_until, closed.get(place - 1, 0))
        is_phrase = token.type in _PHRASES and [t.type for t in tokens[place + 1 : place + 2]] == ["STRING"]
        runs_on = (
            place <= enclosed_until
            or before.type in JOINS_BELOW
            or before.value == ".."
            or token.type in _JOINS_ABOVE
            or (is_phrase and (phrases or _is_citation(arranged, tokens[place : place + 3])))
        )
        if token.line != before.end_line and not runs_on:
            arranged.append(before.update("_BREAK", ""))
        arranged.append(token)
    return arranged
