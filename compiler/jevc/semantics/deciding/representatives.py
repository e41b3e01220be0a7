"""The values of a fact that stand for all the others, since no rule can tell them apart."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from jevc.distinct import distinct
from jevc.ir.core import Expression, Input, Operation, fold
from jevc.ir.domains import Range
from jevc.ir.nodes import Node, Variable
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.lowering import lower

# Where the truth of `fact SIGN limit` changes: on reaching the limit, on passing it, or at both.
_CHANGES = {"<": "r", ">=": "r", "<=": "p", ">": "p", "=": "rp", "!=": "rp"}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def representatives(evaluator: Evaluator, roots: Iterable[Node]) -> list[Sequence[int]]:
    """For each rule fact, places in its domain.

    A number that is only compared with constants and params needs one between each two of them. Any other
    fact needs all its values.
    """
    facts = evaluator.policy.rule_facts
    inputs, reads_fact = set(facts), dict[Expression, bool]()
    tests: dict[Variable, list[tuple[str, Expression] | None]] = defaultdict(list)  # None is any other use

    def visit(expression: Expression, below: list[bool]) -> bool:
        if not isinstance(expression, Operation):
            return isinstance(expression, Input) and expression.variable in inputs
        for side, operand in enumerate(expression.operands):
            if isinstance(operand, Input):
                sign = (
                    _MIRRORED.get(expression.primitive, expression.primitive)
                    if side
                    else expression.primitive
                )
                is_test = sign in _CHANGES and not below[1 - side]
                tests[operand.variable].append((sign, expression.operands[1 - side]) if is_test else None)
        return any(below)

    for root in map(lower, roots):
        fold(root, reads_fact, visit)
        if isinstance(root, Input):
            tests[root.variable].append(None)

    def of(fact: Variable) -> Sequence[int]:
        domain = fact.domain
        if not isinstance(domain, Range) or None in tests[fact]:
            return range(domain.size)
        starts = {0}
        for sign, limit in filter(None, tests[fact]):
            for place in ((number - domain.low) / domain.step for number in _numbers(evaluator, limit)):
                changes = {"r": math.ceil(place), "p": math.floor(place) + 1}
                starts.update(changes[change] for change in _CHANGES[sign])
        return sorted(start for start in starts if 0 <= start < domain.size)

    return list(map(of, facts))


def _numbers(evaluator: Evaluator, expression: Expression) -> list[Fraction]:
    """Each record may have params of its own."""
    number = evaluator.value(expression)
    rows, _ = distinct(len(evaluator.batch), [number.top.values, number.bottom.values])
    return list(map(number.at, rows.tolist()))
