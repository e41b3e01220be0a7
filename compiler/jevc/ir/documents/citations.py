"""From a spec's `document` and `per` lines to a Document."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import PurePath
from typing import NamedTuple

from jevc import limits
from jevc.ir.declared import Report
from jevc.ir.documents.blanks import Marked, blanks_of, readings
from jevc.ir.documents.document import Blank, Document, Passages
from jevc.ir.documents.quotes import Finder, Token, span_of, tokens
from jevc.ir.nodes import NOWHERE, Variable
from jevc.ir.policy import Policy
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, shortened
from jevc.syntax.documents import document_line, is_block
from jevc.syntax.source import Span

_Owner = ast.Variable | ast.Let | ast.QuestionDeclaration | ast.ValueArm | ast.AnswerArm | ast.Row


class _Quote(NamedTuple):
    owner: _Owner
    string: ast.String


def document_of(policy: Policy, declarations: tuple[ast.Declaration, ...], report: Report) -> Document | None:
    source, quotes, line = policy.source, list(_quotes(declarations)), document_line(declarations)
    if line is None:
        is_meant = any(map(_is_a_document, declarations))
        if quotes and not is_meant:
            hint = 'name one, with a line such as: document "policy.md"'
            report(Diagnostic("this spec has no document to quote", quotes[0].string.span, hint))
        return None
    if is_block(source, line):
        opening = source.text[line.span.start + 3 : line.span.end]
        text, file = line.text, source.name
        first = source.line(line.span.end - len(opening.lstrip()))
    elif source.document is None:
        return None  # whoever tried to read it has said why
    else:
        text, first = source.document, 1
        file = str(PurePath(source.name).parent / line.text)
    if len(text) * sum(question.stated for question in policy.questions) > limits.DOCUMENT_SHOWN:
        message = f"an item may show at most {limits.DOCUMENT_SHOWN:,} characters of a document"
        report(Diagnostic(message, line.span, "each question repeats it, so share them among several specs"))
    if len(quotes) > limits.QUOTES:
        report(
            Diagnostic(f"a spec may have at most {limits.QUOTES:,} quotes", quotes[limits.QUOTES].string.span)
        )
        return None
    return _Citer(Document(text, file, first, {}, {}, {}, (), {}, True), policy, report).document(quotes)


def _is_a_document(line: ast.Declaration) -> bool:
    """One that is empty or unreadable too, which has its own diagnostic."""
    if isinstance(line, ast.Unreadable):
        return line.keyword == "document"
    return isinstance(line, ast.Setting) and line.key == "document"


def _quotes(lines: Sequence[ast.Node]) -> Iterator[_Quote]:
    for line in lines:
        below: Sequence[ast.Node]
        match line:
            case ast.ValueArm() | ast.AnswerArm():
                below = line.citations
            case ast.Variable():
                below = (*line.phrases, *line.fields)
            case ast.Row(citation=ast.Phrase() as citation):
                below = (citation,)
            case ast.Let(value=ast.ValueTable(arms=rules) | ast.Lookup(lines=rules)):
                below = (*line.phrases, *rules)
            case ast.Let():
                below = line.phrases
            case ast.QuestionDeclaration():
                below = line.lines
            case _:
                continue
        citations = (part for part in below if isinstance(part, ast.Phrase) and part.part == "per")
        yield from (_Quote(line, string) for citation in citations for string in citation.texts)
        yield from _quotes(below)


class _Citer:
    def __init__(self, bare: Document, policy: Policy, report: Report) -> None:
        self._bare, self._report, self._finder = bare, report, Finder(bare.text)
        self._variables = {param.span: param for param in policy.params}
        self._blanks: dict[tuple[Span, str], tuple[Blank, Span]] = {}  # each with its quote
        self._written: dict[str, int] = {}
        self._errors = 0

    def document(self, quotes: Sequence[_Quote]) -> Document:
        arms: dict[Span, Passages] = defaultdict(tuple)
        lets: dict[str, Passages] = defaultdict(tuple)
        params: dict[str, Passages] = defaultdict(tuple)
        defaults: dict[Span, Passages] = defaultdict(tuple)
        found: dict[Span, Span] = {}
        for owner, string in quotes:
            passage = NOWHERE
            try:
                passage = self._passage(owner, string) if self._errors < limits.DIAGNOSTICS else passage
            except Mistake as mistake:
                self._fail(mistake.diagnostic)
            found[string.span] = passage
            if isinstance(owner, ast.Variable) and owner.default:
                defaults.update({name.span: (*defaults[name.span], passage) for name in owner.names})
            elif isinstance(owner, ast.Variable):
                params.update({name.text: (*params[name.text], passage) for name in owner.names})
            elif isinstance(owner, ast.Let):
                lets[owner.name.text] += (passage,)
            else:
                arms[owner.heading.span if isinstance(owner, ast.Row) else owner.span] += (passage,)
        blanks = sorted(self._blanks.values(), key=lambda pair: pair[0].span)
        for (one, _), (other, quote) in pairwise(blanks):
            if other.span.start < one.span.end:
                message = f"`{one.param.name}` and `{other.param.name}` stand at one place in the document"
                self._fail(Diagnostic(message, quote, self._bare.place(other.span)))
        return replace(
            self._bare,
            arms=dict(arms),
            lets=dict(lets),
            params=dict(params),
            blanks=tuple(blank for blank, _ in blanks),
            written=self._written,
            is_whole=not self._errors,
            quotes=found,
            defaults=dict(defaults),
        )

    def _fail(self, diagnostic: Diagnostic) -> None:
        self._errors += 1
        self._report(diagnostic)

    def _passage(self, owner: _Owner, string: ast.String) -> Span:
        if isinstance(owner, ast.QuestionDeclaration) or (
            isinstance(owner, ast.Variable) and owner.role != "param" and not owner.default
        ):
            hint = "put it after the rule that the passage states"
            raise Mistake(
                "only an arm, a `let`, a param or a `default` quotes the document", string.span, hint
            )
        marked, found = self._find(string)
        if isinstance(owner, ast.Variable) and not owner.default:
            params = [self._variables[name.span] for name in owner.names if name.span in self._variables]
            if len(params) == len(owner.names):  # or else their type has a mistake
                self._fill(marked, found, params, string.span)
        return span_of(found)

    def _find(self, string: ast.String) -> tuple[Marked, list[Token]]:
        forms = list(readings(string.text))
        if not all(tokens(marked.text) for marked in forms):
            raise Mistake("this quote has no words", string.span)
        for marked in forms:
            match list(islice(self._finder.occurrences(tokens(marked.text)), 2)):
                case [found]:
                    return marked, found
                case [first, second]:
                    places = " and at ".join(self._bare.place(span_of(run)) for run in (first, second))
                    message = "this quote is in the document more than once"
                    raise Mistake(
                        message, string.span, "quote more of the passage", (f"it stands at {places}",)
                    )
        near, notes = self._finder.nearest(tokens(forms[0].text)), tuple[str, ...]()
        if near:
            words = shortened(self._bare.words(near), 300)
            notes = (f'the nearest passage is at {self._bare.place(near)}: "{words}"',)
        hint = "if the document has changed, see that the rule still says what it does"
        raise Mistake("this quote is not in the document", string.span, hint, notes)

    def _fill(self, marked: Marked, found: list[Token], params: list[Variable], quote: Span) -> None:
        pairs = list(zip(tokens(marked.text), found, strict=True))
        filled = blanks_of(self._bare.text, marked.marks, pairs, params, quote)
        for param, place in filled.places:
            if (first := self._written.setdefault(param.name, place)) != place:
                one, other = param.domain.label(first), param.domain.label(place)
                raise Mistake(f"the document gives `{param.name}` as {one}, and here as {other}", quote)
            if twin := next((rival for rival in param.rivals if self._written.get(rival) == place), None):
                raise Mistake(f"`{twin}` and `{param.name}` come from one pick, so they must differ", quote)
        self._blanks |= {(blank.span, blank.param.name): (blank, quote) for blank in filled.blanks}
        for diagnostic in filled.warnings:
            self._report(diagnostic)
