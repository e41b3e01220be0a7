"""The lines of a `table by`, whose cells stand between bars. Outside one, a bar means nothing."""

from itertools import groupby, pairwise

from lark import Token

from jevc.syntax.diagnostics import Mistake, shortened
from jevc.syntax.habits import span_of
from jevc.syntax.source import Source, Span

HEADINGS = 'a heading is "a", or "a", "b", or 18..25, or <= 5, or > 5 and <= 9, or otherwise'
_HEADING_WORDS = ("otherwise", "true", "false", "yes", "no")
_BARS = ("ROW", "CORNER", "_BAR", "_ROW_END")


def opening(tokens: list[Token]) -> int | None:
    """Where a `let` says `table by`. Two names cannot stand side by side, so these two are not names."""
    place = next((place + 1 for place, token in enumerate(tokens) if token.type == "EQUAL"), 0)
    words = [token.value for token in tokens[place : place + 2]]
    return place if tokens[0].value == "let" and words == ["table", "by"] else None


def arranged(tokens: list[Token], place: int) -> list[Token]:
    """The tokens of a table as the grammar wants them: each bar says what it opens or closes."""
    lines = [list(line) for _, line in groupby(tokens[place + 2 :], lambda token: token.line)]
    result = [*tokens[:place], _merged("TABLE_BY", tokens[place : place + 2])]
    is_first, depth, keys = True, 0, 1
    for line, below in pairwise([*lines, []]):
        if is_first and line[0].value == "or" and any(token.value == "|" for token in line):
            line = [line[0].update("STRAY", "|")] * 2 + line[1:]  # an empty corner, typed as ||
        if _is_rule(line):
            result.append(_merged("RULE", line))
        elif line[0].value != "|":
            for token in line if is_first else ():
                depth += (token.type == "LPAR") - (token.type == "RPAR")
                keys += token.type == "COMMA" and not depth
            result += _with_bars(line[:-1] if is_first and line[-1].type == "COLON" else line)
        else:
            result += _first_line(line, keys, _is_rule(below)) if is_first else _row(line)
            is_first = False
    return result


def _is_rule(line: list[Token]) -> bool:
    signs = {token.value for token in line}
    return {"|", "-"} <= signs <= {"|", "-", ":", "+"}


def _first_line(line: list[Token], keys: int, is_ruled: bool) -> list[Token]:
    """It may hold the columns' headings, or the titles that Markdown wants above its rule."""
    end = next((place for place, token in enumerate(line) if place and token.value == "|"), len(line))
    is_title = end > 1 and line[1].value.isidentifier() and line[1].value.lower() not in _HEADING_WORDS
    if keys == 1 and is_ruled and (is_title or end == 1):
        return [_merged("TITLES", line)]
    if end == 1 or (keys > 1 and is_title):
        return [_merged("CORNER", line[:end]), *_with_bars(line[end:], per="PER")]
    return _row(line)


def _row(line: list[Token]) -> list[Token]:
    return [line[0].update("ROW"), *_with_bars(line[1:])]


def _with_bars(line: list[Token], per: str = "ROW_PER") -> list[Token]:
    """A quote after a row's cells is that row's, where one on a line of its own is the table's."""
    quotes = (place for place, (a, b) in enumerate(pairwise(line)) if (a.type, b.type) == ("PER", "STRING"))
    end = next(quotes, len(line)) if any(token.value == "|" for token in line) else len(line)
    cells = [
        token.update("_ROW_END" if place == end - 1 else "_BAR") if token.value == "|" else token
        for place, token in enumerate(line[:end])
    ]
    return [*cells, *(word.update(per) for word in line[end : end + 1]), *line[end + 1 :]]


def _merged(terminal: str, tokens: list[Token]) -> Token:
    text = "".join(" " * (a.end_pos != b.start_pos) + b.value for a, b in pairwise(tokens))
    merged = tokens[0].update(terminal, tokens[0].value + text)
    merged.end_pos = tokens[-1].end_pos
    return merged


def mistake(source: Source, token: Token, before: list[Token]) -> Mistake | None:
    """What is wrong with a table at the token that the parser could not take, if it is about the bars."""
    if token.type == "STRAY" and token.value == "|" and token.line != before[-1].end_line:
        hint = "a table starts with: let NAME = table by KEY"
        return Mistake("this row belongs to no table", span_of(token), hint)
    if [taken.value for taken in before[-2:]] == ["=", "table"] and token.value.isidentifier():
        return Mistake("`table` needs `by` before its keys", span_of(token), "write: table by KEY")
    bar = next((place for place, taken in reversed(list(enumerate(before))) if taken.type in _BARS), None)
    if bar is None:
        return None
    cell, ends_cell = before[bar + 1 :], token.type in (*_BARS, "$END")
    if before[bar].type == "_ROW_END" and not cell:
        return Mistake("this line is no row of the table", span_of(token), "each row starts with |")
    if ends_cell and [taken.value for taken in cell] in ([], ["-"]):
        hint = HEADINGS if before[bar].type == "ROW" else "every cell needs a value, such as 0"
        return Mistake("this cell is empty", Span(span_of(before[bar]).start, span_of(token).end), hint)
    if ends_cell and cell[-1].type == "COMMA":
        hint = "a list runs on to the next line without any bar between its values"
        return Mistake("this list ends in a comma", span_of(cell[-1]), hint)
    if ends_cell and cell[-1].type in ("PLUS", "MINUS", "STAR", "SLASH", "COMPARE", "EQUAL"):
        hint = HEADINGS if in_heading(before) else "a value must follow"
        return Mistake(f"this cell ends in `{cell[-1].value}`", span_of(cell[-1]), hint)
    if token.value.isidentifier() and cell and all(t.value.isidentifier() for t in cell):
        start = span_of(cell[0]).start
        words = source.text[start:].partition("\n")[0].partition("|")[0].partition(",")[0].rstrip()
        if not any(letter.isdigit() for letter in words):
            hint = f'write "{shortened(words)}", in quotes'
            return Mistake("these words are not a value", Span(start, start + len(words)), hint)
    return None


def in_heading(before: list[Token]) -> bool:
    bars = [token.type for token in before if token.type in _BARS]
    return bars[-1:] == ["ROW"] or ("CORNER" in bars and "ROW" not in bars)
