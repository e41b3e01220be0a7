"""Checks the declarations that have arms: questions, `points` and `first`."""

from collections.abc import Sequence
from typing import Any, cast

from jevc import limits
from jevc.policy.domains import spell
from jevc.policy.expressions import Checker
from jevc.policy.nodes import Arm, Constant, Kind, Node, Points, Table
from jevc.policy.policy import Answer, Question, Template
from jevc.syntax import tree
from jevc.syntax.diagnostics import Mistake, suggest
from jevc.syntax.source import Span
from jevc.templating import TemplateFault, UserTemplate

_NOUL = {"yes": "true", "no": "false", "true": "true", "false": "false"}


def template_of(text: str, span: Span) -> Template:
    try:
        return Template(UserTemplate(text), span)
    except TemplateFault as fault:
        raise Mistake(str(fault), span) from fault


def value_table(table: tree.ValueTable, checker: Checker) -> Node:
    _within_limit(table.arms, table.span)
    is_points = table.kind == "points"

    def arm(line: tree.ValueArm) -> Arm:
        if is_points and isinstance(line.condition, tree.Otherwise):
            hint = "leave it out for points that always count"
            raise Mistake(
                "`points` adds every arm that holds, so it has no `otherwise`", line.condition.span, hint
            )
        value = checker.check(line.value, "rule", Kind.NUMBER if is_points else None)
        return Arm(line.span, value, _condition(line, checker, optional=is_points))

    arms = checker.scope.each(table.arms, arm)
    kind = checker.alike(tuple(arm.value for arm in arms))
    return checker.measured(Points(table.span, kind, arms) if is_points else Table(table.span, kind, arms))


def question_of(question: tree.Question, checker: Checker) -> Question:
    lines = [line for line in question.lines if isinstance(line, tree.AnswerArm)]
    span = Span(question.span.start, question.key.span.end)
    if not lines:
        example = {
            "noul": "yes if CONDITION",
            "choice": 'id "Description" if CONDITION',
            "score": '"level" if CONDITION',
        }
        raise Mistake(
            f"`{question.key.text}` has no arms",
            span,
            f"add indented lines such as: {example[question.kind]}",
        )
    _within_limit(lines, span)
    steps = (
        lambda: checker.scope.each(lines, lambda line: _condition(line, checker, optional=False)),
        lambda: _ANSWERS[question.kind](question, lines),
        lambda: template_of(question.text.text, question.text.span),
    )
    conditions, answers, text = cast(Any, checker.scope.each(steps, lambda step: step()))
    if len(answers) < 2:
        raise Mistake(f"`{question.key.text}` needs at least two answers", span)
    if not question.text.text.strip():
        raise Mistake("the question is empty", question.text.span)
    arms = tuple(
        Arm(line.span, Constant(line.label.span, Kind.SYMBOL, _symbol(question, line.label)), condition)
        for line, condition in zip(lines, conditions, strict=True)
    )
    table = Table(span, Kind.SYMBOL, arms)
    checker.measured(table)
    wordings = tuple(" ".join(line.description.text.split()) if line.description else None for line in lines)
    stated = not any(isinstance(line, tree.Unstated) for line in question.lines)
    return Question(cast(Any, question.kind), question.key.text, span, text, answers, table, wordings, stated)


def _within_limit(arms: Sequence[object], span: Span) -> None:
    if len(arms) > limits.ARMS:
        raise Mistake(f"a table may have at most {limits.ARMS:,} arms", span)


def _condition(line: tree.ValueArm | tree.AnswerArm, checker: Checker, *, optional: bool) -> Node:
    if line.condition is None and not optional:
        raise Mistake("this arm does not say when it holds", line.span, "add `if CONDITION` or `otherwise`")
    if line.condition is None or isinstance(line.condition, tree.Otherwise):
        return Constant((line.condition or line).span, Kind.BOOL, True)
    return checker.check(line.condition, "rule", Kind.BOOL)


def _symbol(question: tree.Question, label: tree.Label) -> str:
    text = str(label.value).lower() if isinstance(label, tree.Boolean) else label.text
    if not text.strip():
        raise Mistake("an answer cannot be empty", label.span)
    if question.kind == "noul" and text.lower() not in _NOUL:
        raise Mistake(
            "the arms of a `noul` are `yes` and `no`", label.span, "a `choice` has answers of its own"
        )
    return _NOUL[text.lower()] if question.kind == "noul" else text


def _noul_answers(question: tree.Question, lines: list[tree.AnswerArm]) -> tuple[Answer, ...]:
    spans = {_symbol(question, line.label): line.label.span for line in reversed(lines)}
    return tuple(
        Answer(symbol, symbol, None, spans.get(symbol, question.key.span)) for symbol in ("false", "true")
    )


def _choice_answers(question: tree.Question, lines: list[tree.AnswerArm]) -> tuple[Answer, ...]:
    spans: dict[str, Span] = {}
    descriptions: dict[str, str] = {}
    for line in lines:
        option = _symbol(question, line.label)
        spans.setdefault(option, line.label.span)
        if line.description and line.description.text.strip():
            text = " ".join(line.description.text.split())
            if descriptions.get(option, text) != text:
                raise Mistake(
                    f"`{option}` already has another description", line.description.span, "give it once"
                )
            if option not in descriptions and text in descriptions.values():
                raise Mistake("two options have this description", line.description.span)
            descriptions[option] = text
    for option, span in spans.items():
        if option not in descriptions:
            hint = suggest(option, descriptions) or f'write {option} "What it means"'
            raise Mistake(f"the option `{option}` has no description", span, hint)
    return tuple(Answer(option, option, descriptions[option], span) for option, span in spans.items())


def _score_answers(question: tree.Question, lines: list[tree.AnswerArm]) -> tuple[Answer, ...]:
    scales = [line for line in question.lines if isinstance(line, tree.Levels)]
    if len(scales) > 1:
        raise Mistake("`levels` is given twice", scales[1].span)
    levels: dict[str, Span] = {}
    for label in scales[0].labels if scales else ():
        if _symbol(question, label) in levels:
            raise Mistake("this level is listed twice", label.span)
        levels[_symbol(question, label)] = label.span
    for line in lines:
        level = _symbol(question, line.label)
        if line.description:
            raise Mistake("a level is its own description", line.description.span)
        if scales and level not in levels:
            raise Mistake(
                f"{spell(level)} is not among the levels", line.label.span, suggest(level, levels, '"')
            )
        levels.setdefault(level, line.label.span)
    return tuple(Answer(str(index), level, None, span) for index, (level, span) in enumerate(levels.items()))


_ANSWERS = {"noul": _noul_answers, "choice": _choice_answers, "score": _score_answers}
