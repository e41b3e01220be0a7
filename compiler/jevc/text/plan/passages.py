"""A question's rule as a run of passages. Each depends on few picks, so few versions of it exist."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from jevc.ir import nodes as ir
from jevc.ir.bounds import symbols
from jevc.ir.kinds import Kind
from jevc.ir.operators.arithmetic import NEGATE
from jevc.ir.policy import Question
from jevc.text.plan import lookups, tree
from jevc.text.plan.draw import is_percent
from jevc.text.plan.planner import Planner


class Passage(NamedTuple):
    plan: Callable[[Planner], tree.Plan]
    picks: tuple[ir.Variable, ...]  # all that its plan depends on
    shown_with: tuple[ir.Node, ...]  # it is there when the draw uses any of these


def passages(question: Question) -> Iterator[Passage]:
    """All that stands before the question's own text: the defined terms, the table, the conventions."""
    if not question.stated:
        return
    nodes = list(ir.walk(table := question.table))
    terms = {node.body: node for node in nodes if isinstance(node, ir.Term) and ir.is_defined(node)}
    for body, term in terms.items():
        if isinstance(body, ir.Points):
            yield _fixed(tree.PointsHeading(tree.Name(term)), body)
            for arm in body.arms:
                yield Passage(partial(_points_line, term, arm), _picks(arm.value, arm.condition), (body,))
        else:
            yield Passage(partial(_definition, term), _picks(body), (body,))
        yield _fixed(tree.Gloss(tree.Name(term)), body)
    yield Passage(partial(_rules, question, table, []), _picks(table), (table,))
    uses = [(node.operator.wording.convention, node) for node in nodes if isinstance(node, ir.Apply)]
    for convention in dict.fromkeys(words for words, _ in uses if words):
        yield _fixed(convention, *(node for words, node in uses if words == convention))


def _fixed(plan: tree.Plan, *shown_with: ir.Node) -> Passage:
    return Passage(lambda _: plan, (), shown_with)


def _picks(*roots: ir.Node) -> tuple[ir.Variable, ...]:
    seen: dict[ir.Node, None] = {}
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        if node not in seen and not (isinstance(node, ir.Term) and ir.is_defined(node)):
            seen[node] = None
            waiting += ir.children(node)
    return tuple(dict.fromkeys(node.variable for node in seen if isinstance(node, ir.Pick)))


def _definition(term: ir.Term, planner: Planner) -> tree.Plan:
    name, body = tree.Name(term), term.body
    value = planner.clause if term.kind is Kind.BOOL else partial(_noun, term, planner)
    if isinstance(body, ir.Table):
        return _rules(name, body, [value(arm.value) for arm in body.arms], planner)
    if isinstance(body, ir.Lookup):
        return lookups.grid(name, body, planner, value)
    in_percent = isinstance(planner.resolved(body), ir.Apply) and is_percent(term.wording.unit)
    return tree.Definition(name, planner.count(body) or value(body), in_percent)


def _noun(term: ir.Term, planner: Planner, value: ir.Node) -> tree.NounPhrase:
    noun = planner.noun(value, term.wording.unit)
    return tree.Symbol(noun.value, symbols(term)) if isinstance(noun, tree.Symbol) else noun


def _points_line(term: ir.Term, arm: ir.Arm, planner: Planner) -> tree.PointsLine:
    subtracts, value = False, planner.resolved(arm.value)
    if isinstance(value, ir.Constant) and isinstance(value.value, Fraction) and value.value < 0:
        subtracts, value = True, replace(value, value=-value.value)
    elif isinstance(value, ir.Apply) and value.operator is NEGATE:
        subtracts, value = True, value.operands[0]
    amount = _noun(term, planner, value)
    if isinstance(amount, tree.Operation | tree.Distance) and not planner.is_count(value):
        amount = tree.Bracketed(amount)
    return tree.PointsLine(subtracts, amount, planner.clause(arm.condition))


def _rules(
    subject: tree.Name | Question, table: ir.Table, values: list[tree.Part], planner: Planner
) -> tree.Rules:
    conditions: dict[int, tree.Clause] = {}
    for place, arm in enumerate(table.arms):
        if (condition := planner.clause(arm.condition)) is True:
            return tree.Rules(subject, conditions, place, values)
        if condition is not False:
            conditions[place] = condition
    return tree.Rules(subject, conditions, None if conditions else len(table.arms) - 1, values)
