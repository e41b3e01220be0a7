"""What a model may take for something else: a policy's limits, with other values for them, and its fields."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from jevc.ir.kinds import Kind
from jevc.ir.nodes import NOWHERE, Apply, Compare, Constant, Node, Pick, Read, Variable
from jevc.ir.operators.arithmetic import DIVIDE
from jevc.ir.traversal import variables_in
from jevc.patterns.cases import Cases


@dataclass(frozen=True)
class Limit:
    nodes: Sequence[Node]
    facts: tuple[str, ...]
    words: str


def params_of(cases: Cases) -> list[Limit]:
    """Each that is a number, a date or a time."""
    params: dict[str, list[Node]] = defaultdict(list)
    for node in cases.policy.clauses:
        if isinstance(node, Read | Pick) and node.kind.is_numeric and not node.variable.is_fact:
            params[node.variable.name].append(node)
    return [Limit(nodes, (name,), f"`{name}`") for name, nodes in params.items()]


def limits_of(cases: Cases) -> Iterator[Limit]:
    """Each param, and then each constant, those in comparisons first."""
    constants: dict[object, list[Node]] = defaultdict(list)
    subjects: dict[Node, Node] = {}
    for node in cases.policy.clauses:
        if isinstance(node, Compare):
            subjects |= {node.left: node.right, node.right: node.left}
    yield from params_of(cases)
    drawn = {option for node in cases.policy.clauses if isinstance(node, Pick) for option in node.options}
    for node in sorted(cases.policy.clauses, key=lambda node: node not in subjects):
        if isinstance(node, Constant) and node.kind.is_numeric and node.span != NOWHERE and node not in drawn:
            # One limit may be typed twice, as in the headings of neighbouring rows.
            constants[(node.value, cases.quote(subjects[node])) if node in subjects else node.span].append(
                node
            )
    for first, *others in constants.values():
        subject, line = subjects.get(first), cases.policy.source.line(first.span.start)
        words = f"the limit of {cases.quote(first)[1:-1]} for {cases.quote(subject)}" if subject else None
        names = tuple(dict.fromkeys(map(field_name, variables_in([subject] if subject else []))))
        yield Limit([first, *others], names, words or f"the {cases.quote(first)} on line {line}")


def candidates(cases: Cases, limit: Limit) -> list[Fraction]:
    """The values that it has in some case, then round numbers of its size, or the moments that it meets."""
    node = limit.nodes[0]
    own = [Fraction(f"{value:.15g}") for value, _ in Counter(cases.numbers(node).tolist()).most_common(24)]
    if node.kind is not Kind.NUMBER:
        tests = (test for test in cases.policy.clauses if isinstance(test, Compare))
        sides = [side for t in tests if {t.left, t.right} & {*limit.nodes} for side in (t.left, t.right)]
        met = Counter(Fraction(int(value)) for side in sides for value in cases.numbers(side))
        return list(dict.fromkeys([*own, *(value for value, _ in met.most_common())]))
    middle = sorted(own)[len(own) // 2] or Fraction(1)
    power, sign = math.floor(math.log10(abs(middle))), 1 if middle > 0 else -1
    whole = all(value.denominator == 1 for value in own)

    def strangeness(digits: int, exponent: int) -> float:
        roundness = 0 if digits % 10 == 0 else 0.5 if digits % 5 == 0 else 2
        return roundness + abs(math.log(digits * 10.0**exponent / abs(middle)))

    pairs = [(digits, exponent) for exponent in range(power - 2, power + 1) for digits in range(10, 100)]
    near = (sign * d * Fraction(10) ** e for d, e in sorted(pairs, key=lambda pair: strangeness(*pair)))
    divisors = {
        each.operands[1]
        for each in cases.policy.clauses
        if isinstance(each, Apply) and each.operator is DIVIDE
    }
    zero = [Fraction(0)] * divisors.isdisjoint(limit.nodes)
    return list(dict.fromkeys([*own, *zero, *(v for v in near if v.denominator == 1 or not whole)]))


def field_name(variable: Variable) -> str:
    slot = variable.slot
    return ".".join(filter(None, (f"{slot.list}[]", slot.field))) if slot else variable.name


def fields_of(cases: Cases) -> dict[str, list[Variable]]:
    """The facts that a rule could read. A field of a list has one for each element."""
    fields, policy = defaultdict(list), cases.policy
    for fact in policy.facts:
        texts = {value for value in cases.evaluator.batch.lists[fact.name] if isinstance(value, str)}
        if fact.domain.kind and not fact.fields and texts <= policy.codes.keys():
            fields[field_name(fact)].append(fact)
    return fields
