"""Sets a `table by` in columns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from jevc.syntax import ast
from jevc.syntax.diagnostics import width
from jevc.syntax.source import Span
from jevc.syntax.wrapping import INDENT, WIDTH, Break, Group, Part

_NARROWEST = 30  # characters for a list of values. Where the other columns leave fewer, the table is wide.

Spell = Callable[[ast.Expression], Part]


@dataclass(frozen=True)
class Line(ast.Node):
    text: str


def aligned(table: ast.Lookup, spell: Spell) -> Iterator[Line]:
    """A row's long heading runs on after a comma, and the row's cells stand on its last line."""
    rest = [_cells(line, spell) for line in table.lines]
    widths = [max(map(width, column)) for column in zip_longest(*rest, fillvalue="")]
    room = WIDTH - len(f"{INDENT}|  |") - sum(each + 3 for each in widths)
    room = room if room >= _NARROWEST else WIDTH // 2
    firsts = [_first_cell(line, spell, room) for line in table.lines]
    widths.insert(0, max((width(text) for first in firsts for _, text in first), default=0))
    for line, first, cells in zip(table.lines, firsts, rest, strict=True):
        if isinstance(line, ast.Rule):
            yield Line(line.span, "|" + "".join("-" * (each + 2) + "|" for each in widths))
        for place, (span, text) in enumerate(first):
            if place == len(first) - 1:
                padded = zip([text, *cells], widths, strict=False)
                text = " ".join(f"{cell}{' ' * (each - width(cell))} |" for cell, each in padded)
                text += _quotes(line, spell)
            yield Line(span, ("  " if place else "| ") + text)


def _first_cell(line: ast.TableLine, spell: Spell, room: int) -> list[tuple[Span, str]]:
    if not isinstance(line, ast.Row):
        return [] if isinstance(line, ast.Rule) else [(line.span, line.titles[0])]
    tests = _tests(line.heading, spell)
    *most, last = tests
    first, *others = [*(f"{test}," for test in most), last]
    lines = [(line.span, first)]
    for test, text in zip(line.heading.tests[1:], others, strict=True):
        span, so_far = lines[-1]
        if width(f"{so_far} {text}") <= room:
            lines[-1] = span, f"{so_far} {text}"
        else:
            lines.append((test.span, text))
    return lines


def _cells(line: ast.TableLine, spell: Spell) -> list[str]:
    match line:
        case ast.Row():
            return [_flat(spell(cell)) for cell in line.cells]
        case ast.Columns():
            return [", ".join(_tests(heading, spell)) for heading in line.headings]
        case ast.Titles():
            return list(line.titles[1:])
    return []


def _quotes(line: ast.TableLine, spell: Spell) -> str:
    if not (isinstance(line, ast.Row) and line.citation):
        return ""
    return " per " + ", ".join(_flat(spell(quote)) for quote in line.citation.texts)


def _tests(heading: ast.Heading, spell: Spell) -> list[str]:
    def spelled(test: ast.Test) -> str:
        if isinstance(test, ast.Interval):
            return f"{_flat(spell(test.low))}..{_flat(spell(test.high))}"
        if isinstance(test, ast.Limits):
            limits = zip(test.operators, test.values, strict=True)
            return " and ".join(f"{sign} {_flat(spell(value))}" for sign, value in limits)
        return _flat(spell(test))

    return list(map(spelled, heading.tests)) or ["otherwise"]


def _flat(part: Part) -> str:
    if isinstance(part, Group):
        return "".join(map(_flat, part.parts))
    return " " if isinstance(part, Break) else part
