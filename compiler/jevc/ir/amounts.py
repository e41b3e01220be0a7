"""Questions that ask for a computed number or date."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from jevc.ir.answers import AMOUNTS, Answer
from jevc.ir.arms import template_of, value_table
from jevc.ir.bounds import bounds_of
from jevc.ir.declared import wording_of
from jevc.ir.expressions import Checker
from jevc.ir.kinds import Kind, places
from jevc.ir.nodes import Arm, Constant, Table
from jevc.ir.policy import Policy, Question
from jevc.ir.traversal import variables_in
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, shortened
from jevc.syntax.source import Span

_ARM_SHAPES = {"number": "price * 2 otherwise", "date": "invoiced + 1 month otherwise"}


@dataclass(frozen=True, eq=False)
class AmountQuestion(Question):
    """Its table gives the amount. Its `answers`, which are what a set balances, are its arms."""

    arms: tuple[Answer, ...]
    unit: str | None
    digits: int  # no amount has more decimal places, for records in range

    @property
    def answers(self) -> tuple[Answer, ...]:
        return self.arms

    @cached_property
    def arm(self) -> Table:
        """The place of the arm that gives the amount."""
        arms = (
            Arm(arm.span, Constant(arm.span, Kind.NUMBER, Fraction(place)), arm.condition)
            for place, arm in enumerate(self.table.arms)
        )
        return Table(self.span, Kind.NUMBER, tuple(arms))


def amount_questions(policy: Policy) -> list[AmountQuestion]:
    return [question for question in policy.questions if isinstance(question, AmountQuestion)]


def amount_question_of(question: ast.QuestionDeclaration, checker: Checker) -> AmountQuestion:
    scope, key, kind = checker.scope, question.key.text, AMOUNTS[question.kind].of(None)
    span = Span(question.span.start, question.key.span.end)
    lines = tuple(line for line in question.lines if isinstance(line, ast.ValueArm))
    phrases = [line for line in question.lines if isinstance(line, ast.Phrase)]
    if not question.text.text.strip():
        scope.report(Diagnostic("the question is empty", question.text.span))
    text = template_of(question.text.text, question.text.span, scope)
    for phrase in phrases:
        if phrase.part == "else":
            raise Mistake("an arm has no `else`", phrase.span, "the last arm is `VALUE otherwise`")
        if phrase.part not in ("unit", "per"):
            hint = "put the amount in a `let`, and word that"
            scope.report(Diagnostic(f"a question has no `{phrase.part}`", phrase.span, hint))
    unit = wording_of([phrase for phrase in phrases if phrase.part == "unit"], kind.holds, scope.report).unit
    if not lines:
        raise Mistake(f"`{key}` has no arms", span, f"add indented lines such as: {_ARM_SHAPES[kind.name]}")
    table = value_table(ast.ValueTable(span, "first", lines), (), checker)
    assert isinstance(table, Table)
    if table.kind is not kind.holds:
        value = table.arms[0].value
        message = f"a `{kind.name}` asks for {kind.holds.value}, but {scope.described(value)}"
        raise Mistake(message, value.span, _other_keyword(table.kind))
    digits = max(scope.each(table.arms, lambda arm: _digits(arm, scope.source.quote(arm.value.span))))
    if kind.holds is Kind.DATE:
        scope.each(table.arms, _keep_to_the_calendar)
    if not variables_in([table]):
        raise Mistake(f"`{key}` is the same for every record", span, "let an arm read a fact")
    labels = [f"line {scope.source.line(arm.span.start)}" for arm in table.arms]
    arms = tuple(Answer(label, label, label) for label in labels)
    spans = {label: arm.span for label, arm in zip(labels, table.arms, strict=True)}
    stated = not any(isinstance(line, ast.Unstated) for line in question.lines)
    return AmountQuestion(kind, key, span, text, table, spans, (), stated, arms, unit, digits)


def _other_keyword(kind: Kind) -> str:
    keywords = {Kind.BOOL: "noul", Kind.SYMBOL: "choice"} | {k.holds: name for name, k in AMOUNTS.items()}
    return f"to ask for that, write `{keywords[kind]}`" if kind in keywords else ""


def _keep_to_the_calendar(arm: Arm) -> None:
    bounds = bounds_of(arm.value)
    if None in (Kind.DATE.value_of(bounds.low), Kind.DATE.value_of(bounds.high)):
        raise Mistake("this date may fall outside the years 1 to 9999", arm.value.span, "narrow the ranges")


def _digits(arm: Arm, spelled: str) -> int:
    """Every value is a multiple of the stride, so it ends where that does."""
    stride = bounds_of(arm.value).stride
    if stride is None or (digits := places(stride)) is None:
        note = "an answer is written out in full, and a division can give an amount such as 3.333..."
        hint = f"say how it is rounded, such as: round({shortened(spelled)}, 2)"
        raise Mistake("this amount's decimal places may never end", arm.value.span, hint, (note,))
    return digits
