"""Checks a spec that names an origin: the origin gives the facts and the gold, and the spec the words."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from jevc.cases.situations.origin import read_origin
from jevc.cases.situations.spec import QuestionTemplate, SituationSpec, Template, template_of
from jevc.ir.answers import AMOUNTS, KINDS, Choice, Score
from jevc.ir.header import read_header
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, SpecError, refuse_errors
from jevc.syntax.source import Source, Span

T = TypeVar("T")


def check(
    source: Source, declarations: Sequence[ast.Declaration], earlier: Iterable[Diagnostic] = ()
) -> SituationSpec:
    """The checked spec, or a SpecError that shows every mistake, the parser's `earlier` ones too."""
    header, diagnostics = read_header(source, declarations)
    diagnostics += earlier

    def attempt(step: Callable[..., T], *arguments: object) -> T | None:
        try:
            return step(*arguments)
        except Mistake as mistake:
            diagnostics.append(mistake.diagnostic)
            return None

    origin, state, questions = None, None, {}
    origins = [line for line in declarations if isinstance(line, ast.Origin)]
    kind = origins[0].kind if origins else "world"
    for line in declarations:
        match line:
            case ast.Origin() if line is origins[0]:
                origin = attempt(read_origin, line)
            case ast.Origin():
                diagnostics.append(Diagnostic("a spec names one world or dataset", line.span))
            case ast.QuestionDeclaration(key=key) if key.text in questions:
                diagnostics.append(Diagnostic(f"`{key.text}` is declared twice", key.span))
            case ast.QuestionDeclaration(key=key):
                questions[key.text] = attempt(_question, source, line, kind)
            case ast.Setting(key="state", value=ast.String() as text):
                state = attempt(template_of, source, text)
            case ast.Setting(key="state", value=ast.Name(text="prose")):
                diagnostics.append(Diagnostic("`state prose` is for a policy's facts", line.span))
            case ast.Setting(key="missing") if header.missing:
                diagnostics.append(_out_of_place(source, line, kind))
            case ast.Setting(key="document") | ast.Variable() | ast.Let() | ast.Assume() | ast.Expect():
                diagnostics.append(_out_of_place(source, line, kind))
    refuse_errors(source, diagnostics)
    if origin is None:
        raise SpecError(source, [Diagnostic("this spec names no world and no dataset", Span(0, 0))])
    if not questions:
        hint = "add a noul, a choice or a score"
        raise SpecError(source, [Diagnostic(f"no question words what {origin} asks", origin.span, hint)])
    return SituationSpec(source, header, origin, state, {key: q for key, q in questions.items() if q})


def _out_of_place(source: Source, line: ast.Node, kind: str) -> Diagnostic:
    keyword = source.quote(line.span).split()[0]
    return Diagnostic(
        f"a spec that names a {kind} has no `{keyword}`",
        Span(line.span.start, line.span.start + len(keyword)),
        f"the {kind} gives the facts and the answers",
    )


def _question(source: Source, question: ast.QuestionDeclaration, origin_kind: str) -> QuestionTemplate:
    options: dict[str, Template] = {}
    levels: list[str] = []
    kind, each = KINDS[question.kind], None
    if question.kind in AMOUNTS:
        hint = f"a {origin_kind}'s questions are a noul, a choice or a score"
        raise Mistake(f"only a policy can ask for a {question.kind}", question.key.span, hint)
    for line in question.lines:
        match line:
            case ast.AnswerArm(condition=ast.Node() as condition):
                raise Mistake(
                    "an arm has no condition here", condition.span, f"the {origin_kind} gives the answer"
                )
            case ast.AnswerArm(citations=[citation, *_]):
                raise Mistake("there is no rule to quote a document for", citation.span, "take this out")
            case ast.Unstated():
                raise Mistake("there is no rule to leave unstated", line.span, "remove this line")
            case ast.Levels() if kind is Score and not levels:
                levels = _levels(line)
            case ast.AnswerArm(label=label) if kind is Choice:
                option = _spelled(label)
                is_each = isinstance(label, ast.Name) and option == "each"
                if not line.description:
                    raise Mistake(
                        f"`{option}` has no description", label.span, f'write {option} "What it means"'
                    )
                if each if is_each else option in options:
                    raise Mistake(f"`{option}` is given twice", label.span)
                if is_each:
                    each = template_of(source, line.description)
                else:
                    options[option] = template_of(source, line.description)
            case _:
                raise Mistake(_SHAPES[question.kind], line.span)
    span = Span(question.span.start, question.key.span.end)
    if (kind is Choice and not each and len(options) < 2) or (kind is Score and len(levels) < 2):
        raise Mistake(f"`{question.key.text}` needs at least two answers", span, _SHAPES[question.kind])
    text = template_of(source, question.text)
    return QuestionTemplate(kind, question.key.text, span, text, options, each, tuple(levels))


_SHAPES = {
    "noul": "a noul has no lines below it here",
    "choice": 'a choice has lines such as: id "What it means", or: each "A template"',
    "score": 'a score has one line below it here, such as: levels "low", "high"',
}


def _levels(line: ast.Levels) -> list[str]:
    levels = list(map(_spelled, line.labels))
    for place, label in enumerate(line.labels):
        if levels[place] in levels[:place]:
            raise Mistake("this level is listed twice", label.span)
    return levels


def _spelled(label: ast.Label) -> str:
    text = str(label.value).lower() if isinstance(label, ast.Boolean) else label.text
    if not text.strip():
        raise Mistake("an answer cannot be empty", label.span)
    return text
