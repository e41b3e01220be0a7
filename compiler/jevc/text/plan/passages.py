"""A question's rule as a run of passages. Each depends on few picks, so few versions of it exist."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from jevc.ir import nodes as ir
from jevc.ir import traversal
from jevc.ir.amounts import AmountQuestion
from jevc.ir.bounds import symbols
from jevc.ir.kinds import Kind
from jevc.ir.lets import renamed
from jevc.ir.operators.arithmetic import MULTIPLY, NEGATE
from jevc.ir.policy import Policy, Question
from jevc.text.plan import lookups, tree
from jevc.text.plan.measures import is_percent
from jevc.text.plan.planner import Planner


class Passage(NamedTuple):
    plan: Callable[[Planner], tree.Plan]
    picks: tuple[ir.Variable, ...]  # all that its plan depends on
    shown_with: tuple[ir.Node, ...]  # it is there when the draw uses any of these


def defaults(policy: Policy, question: Question) -> Iterator[Passage]:
    for reads in _grouped(list(traversal.walk(question.table)), _default):
        assert isinstance(reads[0], ir.Read)
        if not policy.explains_absence(reads[0].variable):
            yield fixed(tree.Default(reads[0]), *reads)


def rule(question: Question) -> Iterator[Passage]:
    """The defined terms, and then the table."""
    nodes = list(traversal.walk(table := question.table))
    for terms in _grouped(nodes, _is_about_one):
        assert isinstance(terms[0], ir.Term)
        yield fixed(tree.ForEach(_as_defined(terms[0]).elements), *terms)
    for group in _grouped(nodes, _defines):
        if isinstance(first := group[0], ir.Place):
            yield Passage(partial(_numbering, first), _picks(*first.keys[:1]), tuple(group))
        elif isinstance(first, ir.Term):
            yield from defined(first, tuple(group))
    yield Passage(partial(question_rules, question), _picks(table), (table,))


def conventions(question: Question) -> Iterator[Passage]:
    nodes = list(traversal.walk(question.table))
    for group in _grouped(nodes, _can_be_vacuous):
        assert isinstance(group[0], ir.Aggregate)
        yield fixed(tree.Vacuity(group[0].element), *group)
    applied = [node for node in nodes if isinstance(node, ir.Apply)]
    uses = [
        (words, node) for node in applied for words in (node.operator.wording.convention or "").splitlines()
    ]
    for convention in dict.fromkeys(words for words, _ in uses):
        yield fixed(convention, *(node for words, node in uses if words == convention))


def _grouped(nodes: list[ir.Node], key: Callable[[ir.Node], Hashable]) -> list[list[ir.Node]]:
    """The nodes that have a key, by key: however many there are, the text speaks of them once."""
    groups: dict[Hashable, list[ir.Node]] = defaultdict(list)
    for node in nodes:
        groups[key(node)].append(node)
    return [group for found, group in groups.items() if found]


def _default(node: ir.Node) -> Hashable:
    return isinstance(node, ir.Read) and node.variable.default is not None and node.variable.span


def _defines(node: ir.Node) -> Hashable:
    if isinstance(node, ir.Place):
        return node.order
    return isinstance(node, ir.Term) and ir.is_defined(node) and node.name


def _is_about_one(node: ir.Node) -> Hashable:
    """The list, for a term that is about one of its elements."""
    elements = tree.Name(node).elements if isinstance(node, ir.Term) else []
    return len(elements) == 1 and elements[0].list


def _can_be_vacuous(node: ir.Node) -> Hashable:
    return isinstance(node, ir.Aggregate) and node.reduction.name == "all" and node.element.list


def defined(term: ir.Term, uses: tuple[ir.Node, ...]) -> Iterator[Passage]:
    name, body = _as_defined(term), term.body
    if name.elements[1:]:
        yield fixed(tree.ForEach(name.elements), *uses)
    if isinstance(body, ir.Points):
        yield fixed(tree.PointsHeading(name), *uses)
        for arm in body.arms:
            yield Passage(partial(points_line, term, arm), _picks(arm.value, arm.condition), uses)
    else:
        yield Passage(partial(definition, term), _picks(body), uses)
    yield fixed(tree.Gloss(name), *uses)


def _as_defined(term: ir.Term) -> tree.Name:
    """Its name in its own definition, where its arguments stand for any."""
    names, given = [name for name, _ in term.arguments], renamed([value for _, value in term.arguments])
    values = [(name, None) for name, value in term.arguments if not isinstance(value, ir.Element)]
    return tree.Name(replace(term, arguments=tuple(zip(names, given, strict=True))), values)


def _numbering(place: ir.Place, planner: Planner) -> tree.Numbering:
    return tree.Numbering(place, planner.noun(place.keys[0]) if place.keys else None)


def question_rules(question: Question, planner: Planner) -> tree.Rules:
    amounts: list[tree.Part] = []
    if isinstance(question, AmountQuestion):
        amounts = [planner.noun(arm.value, question.unit) for arm in question.table.arms]
    return _rules(question, question.table, amounts, planner)


def fixed(plan: tree.Plan, *shown_with: ir.Node) -> Passage:
    return Passage(lambda _: plan, (), shown_with)


def _picks(*roots: ir.Node) -> tuple[ir.Variable, ...]:
    seen: dict[ir.Node, None] = {}
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ir.Term) and ir.is_defined(node):
            waiting += [value for _, value in node.arguments if not isinstance(value, ir.Element)]
        elif node not in seen and not isinstance(node, ir.Local):
            seen[node] = None
            waiting += traversal.children(node)
    return tuple(dict.fromkeys(node.variable for node in seen if isinstance(node, ir.Pick)))


def definition(term: ir.Term, planner: Planner) -> tree.Plan:
    name, body = _as_defined(term), term.body
    value = planner.clause if term.kind is Kind.BOOL else partial(_noun, term, planner)
    if isinstance(body, ir.Table):
        return _rules(name, body, [value(arm.value) for arm in body.arms], planner)
    if isinstance(body, ir.Lookup):
        return lookups.grid(name, body, planner, value)
    in_percent = isinstance(planner.resolved(body), ir.Apply) and is_percent(term.wording.unit)
    return tree.Definition(name, planner.count(body) or value(body), in_percent)


def _noun(term: ir.Term, planner: Planner, value: ir.Node) -> tree.NounPhrase:
    noun = planner.noun(value, planner.unit(term))
    return tree.Symbol(noun.value, symbols(term)) if isinstance(noun, tree.Symbol) else noun


def _opposite(node: ir.Node) -> ir.Node | None:
    """What follows the minus sign, if it is written with one."""
    if isinstance(node, ir.Constant) and isinstance(node.value, Fraction) and node.value < 0:
        return replace(node, value=-node.value)
    if not isinstance(node, ir.Apply):
        return None
    if node.operator is MULTIPLY and (factor := _opposite(node.operands[0])):
        return replace(node, span=ir.NOWHERE, operands=(factor, node.operands[1]))
    return node.operands[0] if node.operator is NEGATE else None


def points_line(term: ir.Term, arm: ir.Arm, planner: Planner) -> tree.PointsLine:
    value = planner.resolved(arm.value)
    subtracts, value = (True, opposite) if (opposite := _opposite(value)) else (False, value)
    amount = _noun(term, planner, value)
    if isinstance(amount, tree.Operation | tree.Distance | tree.Sum) and not planner.is_count(value):
        amount = tree.Bracketed(amount)
    return tree.PointsLine(subtracts, amount, planner.clause(arm.condition))


def _rules(
    subject: tree.Name | Question, table: ir.Table, values: list[tree.Part], planner: Planner
) -> tree.Rules:
    conditions: dict[int, tree.Clause] = {}
    fallback = None
    for place, arm in enumerate(table.arms):
        if (condition := planner.clause(arm.condition)) is True:
            fallback = place
            break
        if condition is not False:
            conditions[place] = condition
    if not conditions and fallback is None:
        fallback = len(table.arms) - 1
    exceptions = {}
    # After a single rule's exception, "otherwise" could mean the exception alone.
    for place in conditions if len(conditions) > 1 else ():
        if sides := planner.with_exception(table.arms[place].condition):
            conditions[place], exceptions[place] = sides
    return tree.Rules(subject, conditions, exceptions, fallback, values)
