"""Checks the declarations that have arms: questions, `points` and `first`."""

from collections.abc import Callable, Sequence
from functools import partial

from jevc import limits
from jevc.errors import JevcError
from jevc.ir.answers import AnswerKind, Choice, Noul, Score
from jevc.ir.expressions import Checker
from jevc.ir.kinds import Kind, spell
from jevc.ir.nodes import Arm, Constant, Node, Points, Table
from jevc.ir.policy import Question, Template
from jevc.ir.scope import Reported, Scope
from jevc.syntax import ast, habits
from jevc.syntax.diagnostics import Diagnostic, Mistake, suggest
from jevc.syntax.source import Span

_NOUL = {"yes": "true", "no": "false", "true": "true", "false": "false"}
_ARM_SHAPES = {
    "noul": "yes if CONDITION",
    "choice": 'id "Description" if CONDITION',
    "score": '"level" if CONDITION',
}


def template_of(text: str, span: Span, scope: Scope) -> Template:
    """A faulty template is reported, and an empty one stands in for it, so that the rule is still proved."""
    try:
        return Template(scope.compile_template(text), span)
    except JevcError as fault:
        scope.report(Diagnostic(str(fault), span))
        return Template(scope.compile_template(""), span)


def check_loose_arm(line: ast.ValueArm | ast.AnswerArm, checker: Checker) -> None:
    """Find the mistakes in an arm whose table has a syntax error."""
    if isinstance(line, ast.ValueArm):
        checker.scope.attempt(partial(checker.check, line.value, "rule"))
    checker.scope.attempt(partial(_condition, line, checker, optional=True))


def value_table(table: ast.ValueTable, phrases: Sequence[ast.Phrase], checker: Checker) -> Node:
    _within_limit(table.arms, table.span)
    is_points = table.kind == "points"

    def arm(line: ast.ValueArm) -> Arm:
        if is_points and isinstance(line.condition, ast.Otherwise):
            hint = "leave it out for points that always count"
            raise Mistake(
                "`points` adds every arm that holds, so it has no `otherwise`", line.condition.span, hint
            )
        value = checker.scope.attempt(
            lambda: checker.check(line.value, "rule", Kind.NUMBER if is_points else None)
        )
        condition = _condition(line, checker, optional=is_points)
        if value is None:
            raise Reported
        return Arm(line.span, value, condition)

    arms = checker.scope.each(table.arms, arm)
    kind = checker.comparer.alike(tuple(arm.value for arm in arms))
    for phrase in phrases:
        if phrase.part == "else" and kind is Kind.SYMBOL:  # `else "far"` parses as a wording
            raise habits.else_arm(phrase.span)
    return checker.sizes.passed(
        Points(table.span, kind, arms) if is_points else Table(table.span, kind, arms)
    )


def question_of(question: ast.QuestionDeclaration, checker: Checker) -> Question:
    lines = [line for line in question.lines if isinstance(line, ast.AnswerArm)]
    span = Span(question.span.start, question.key.span.end)
    scope, key = checker.scope, question.key.text
    if not question.text.text.strip():
        scope.report(Diagnostic("the question is empty", question.text.span))
    text = template_of(question.text.text, question.text.span, scope)
    if not lines:
        raise Mistake(
            f"`{key}` has no arms", span, f"add indented lines such as: {_ARM_SHAPES[question.kind]}"
        )
    _within_limit(lines, span)
    for line in lines:
        if line.condition is None and scope.source.quote(line.label.span) == "else":
            raise habits.else_arm(line.label.span)
    conditions = scope.attempt(
        lambda: scope.each(lines, partial(_condition, checker=checker, optional=False))
    )
    scope.each(lines, lambda line: _symbol(question, line.label))
    kind = _KINDS[question.kind](question, lines, scope)
    if len(kind.answers) < 2:
        raise Mistake(f"`{key}` needs at least two answers", span, "add an arm for another")
    if conditions is None:
        raise Reported
    arms = tuple(
        Arm(line.span, Constant(line.label.span, Kind.SYMBOL, _symbol(question, line.label)), condition)
        for line, condition in zip(lines, conditions, strict=True)
    )
    table = Table(span, Kind.SYMBOL, arms)
    checker.sizes.passed(table)
    wordings = tuple(" ".join(line.description.text.split()) if line.description else None for line in lines)
    stated = not any(isinstance(line, ast.Unstated) for line in question.lines)
    labels = [label for line in question.lines if isinstance(line, ast.Levels) for label in line.labels]
    spans = {answer.symbol: question.key.span for answer in kind.answers}
    spans |= {_symbol(question, x): x.span for x in reversed([*labels, *(line.label for line in lines)])}
    return Question(kind, key, span, text, table, spans, wordings, stated)


def _within_limit(arms: Sequence[object], span: Span) -> None:
    if len(arms) > limits.ARMS:
        raise Mistake(f"a table may have at most {limits.ARMS:,} arms", span)


def _condition(line: ast.ValueArm | ast.AnswerArm, checker: Checker, *, optional: bool) -> Node:
    if line.condition is None and not optional:
        raise Mistake("this arm does not say when it holds", line.span, "add `if CONDITION` or `otherwise`")
    if line.condition is None or isinstance(line.condition, ast.Otherwise):
        return Constant((line.condition or line).span, Kind.BOOL, True)
    return checker.check(line.condition, "rule", Kind.BOOL)


def _symbol(question: ast.QuestionDeclaration, label: ast.Label) -> str:
    text = str(label.value).lower() if isinstance(label, ast.Boolean) else label.text
    if not text.strip():
        raise Mistake("an answer cannot be empty", label.span)
    if question.kind == "noul" and text.lower() not in _NOUL:
        raise Mistake(
            "the arms of a `noul` are `yes` and `no`", label.span, "a `choice` has answers of its own"
        )
    return _NOUL[text.lower()] if question.kind == "noul" else text


def _choice(question: ast.QuestionDeclaration, lines: list[ast.AnswerArm], scope: Scope) -> AnswerKind:
    spans: dict[str, Span] = {}
    descriptions: dict[str, str] = {}
    for line in lines:
        option = _symbol(question, line.label)
        spans.setdefault(option, line.label.span)
        if line.description and (text := " ".join(line.description.text.split())):
            span = line.description.span
            if descriptions.get(option, text) != text:
                scope.report(Diagnostic(f"`{option}` already has another description", span, "give it once"))
            elif option not in descriptions and text in descriptions.values():
                hint = "a reader could not tell them apart"
                scope.report(Diagnostic("two options have this description", span, hint))
            descriptions.setdefault(option, text)

    def described(option: str) -> tuple[str, str]:
        if option not in descriptions:
            typed = scope.source.quote(spans[option])
            hint = suggest(option, descriptions) or f'write {typed} "What it means"'
            raise Mistake(f"the option `{option}` has no description", spans[option], hint)
        return option, descriptions[option]

    return Choice.of(dict(scope.each(spans, described)))


def _score(question: ast.QuestionDeclaration, lines: list[ast.AnswerArm], scope: Scope) -> AnswerKind:
    scales = [line for line in question.lines if isinstance(line, ast.Levels)]
    for scale in scales[1:]:
        scope.report(Diagnostic("`levels` is given twice", scale.span))
    levels: dict[str, Span] = {}
    for label in scales[0].labels if scales else ():
        if levels.setdefault(_symbol(question, label), label.span) != label.span:
            scope.report(Diagnostic("this level is listed twice", label.span))
    _within_limit(list(levels), question.key.span)

    def admit(line: ast.AnswerArm) -> None:
        level = _symbol(question, line.label)
        if line.description:
            hint = "take this out, or make it the level"
            scope.report(Diagnostic("a level has no description", line.description.span, hint))
        if scales and level not in levels:
            hint = suggest(level, levels, '"') or "add it to `levels`"
            raise Mistake(f"{spell(level)} is not among the levels", line.label.span, hint)
        levels.setdefault(level, line.label.span)

    scope.each(lines, admit)
    _warn_of_names([line.label for line in lines], scope)
    kind = Score.of(list(levels))
    if kind.has_misleading_labels:
        message = f"the levels {', '.join(kind.labels)} look like indices, and are in another order"
        hint = f"put them in order, with: levels {', '.join(kind.ids)}"
        note = f'the keys of a model\'s answer are read as indices, so "0" is the level {kind.labels[0]}'
        scope.report(Diagnostic(message, question.key.span, hint, (note,), "warning"))
    return kind


def _warn_of_names(levels: list[ast.Label], scope: Scope) -> None:
    """The arms of a `first` look the same, and there a name does stand for its value."""
    names = {level.text: level.span for level in reversed(levels) if isinstance(level, ast.Name)}
    for name, span in names.items():
        match scope.declared.get(name):
            case _, ast.Let():
                role = "let"
            case _, ast.Variable(role=role):
                pass
            case _:
                continue
        message = f'this level is the word "{name}", and not the value of the {role} `{name}`'
        hint = "to ask for an amount, write `number` in place of `score`"
        notes = (f'a score\'s levels are fixed; if you mean the word, write "{name}"',)
        scope.report(Diagnostic(message, span, hint, notes, "warning"))


_KINDS: dict[str, Callable[[ast.QuestionDeclaration, list[ast.AnswerArm], Scope], AnswerKind]] = {
    "noul": lambda *_: Noul.of(None),
    "choice": _choice,
    "score": _score,
}
