"""What no check can prove of a draft, set out for its author."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from jevc.ir.documents.document import Document
from jevc.ir.nodes import NOWHERE
from jevc.syntax import ast
from jevc.syntax.parse import Parsed
from jevc.syntax.source import Span

# The guide asks for "# Assumed:", but a guess that is marked in other words needs review as much.
_ASSUMED = re.compile(r"\bassum|\bunclear|\bambigu|\bsilent\b|\bdoes not say", re.IGNORECASE)
_MARK = re.compile(r"#+\s*(assum(ed|ptions?|es)\s*\d*\s*[:–—-]\s*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Clause:
    line: int
    lines: list[str]  # of the spec, without its quotes
    passages: list[tuple[int, str]]  # each with its line in the document
    is_arm: bool = False


def clauses(parsed: Parsed, document: Document) -> Iterator[Clause]:
    """Every param, let and question, and each of their arms, from the top of the spec down."""
    source = parsed.source

    def clause(start: int, lines: list[str], passages: tuple[Span, ...], *, is_arm: bool = False) -> Clause:
        quoted = [(document.line(p.start), document.words(p)) for p in passages if p != NOWHERE]
        return Clause(source.line(start), lines, quoted, is_arm)

    for line in parsed.declarations:
        start, arms = line.span.start, list[ast.ValueArm | ast.AnswerArm]()
        if isinstance(line, ast.Let):
            heading, rows = _heading(parsed, line)
            yield clause(start, [heading, *rows], document.lets.get(line.name.text, ()))
            arms += line.value.arms if isinstance(line.value, ast.ValueTable) else ()
        elif isinstance(line, ast.QuestionDeclaration):
            yield clause(start, [source.quote(Span(start, line.text.span.end))], ())
            arms += [arm for arm in line.lines if isinstance(arm, ast.ValueArm | ast.AnswerArm)]
        elif isinstance(line, ast.Variable) and line.role == "param":
            passages = document.params.get(line.names[0].text, ())
            yield clause(start, [source.quote(Span(start, line.type.span.end))], passages)
        elif isinstance(line, ast.Variable) and line.default and line.names[0].span in document.defaults:
            heading = source.quote(Span(start, line.default.span.end))
            yield clause(start, [heading], document.defaults[line.names[0].span])
        for arm in arms:
            yield clause(
                arm.span.start, [source.quote(arm.span)], document.arms.get(arm.span, ()), is_arm=True
            )


def _heading(parsed: Parsed, let: ast.Let) -> tuple[str, list[str]]:
    """A let's first line, and the rows if it is a table."""
    if not isinstance(let.value, ast.ValueTable | ast.Lookup):
        return parsed.source.quote(Span(let.span.start, let.value.span.end)), []
    first, *below = parsed.source.text[let.span.start : let.span.end].split("\n")
    is_lookup = isinstance(let.value, ast.Lookup)
    return first, [row for row in below if is_lookup and not re.match(r'\s*((per|called|unit)\s+"|#)', row)]


def assumptions(parsed: Parsed) -> list[tuple[int, str]]:
    """By line: what the model says that it assumed, the records that it keeps out, and its defaults."""
    source, found = parsed.source, dict[int, str]()
    first = last = 0
    for span in parsed.comments:
        number, text = source.line(span.start), source.text[span.start : span.end].strip()
        stands_alone = not source.text[: span.start].rpartition("\n")[2].strip()
        words = _MARK.sub("", text, count=1)
        if first and number == last + 1 and stands_alone and words == text.lstrip("# "):
            found[first], last = f"{found[first]} {words}", number
        elif _ASSUMED.search(text):
            found[number], first, last = f"Assumed: {words}", number, number
    for line in parsed.declarations:
        if isinstance(line, ast.Assume):
            kept = f"Only such records are tested: {source.quote(line.condition.span)}"
            found[source.line(line.span.start)] = (
                f"{kept}. {found.get(source.line(line.span.start), '')}".strip()
            )
        facts = (line, *line.fields) if isinstance(line, ast.Variable) else ()
        for fact in facts:
            if fact.default is not None:
                number, names = source.line(fact.span.start), " or ".join(name.text for name in fact.names)
                meaning = f"Where a record leaves out {names}, it is {source.quote(fact.default.span)}"
                found[number] = f"{meaning}. {found.get(number, '')}".strip()
    return sorted(found.items())
