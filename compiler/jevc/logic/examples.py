"""Counterexamples with ordinary values, spelled as the language spells them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from jevc.logic.batch import Batch, batch_of
from jevc.logic.evaluate import Evaluator
from jevc.logic.solver import Solver
from jevc.logic.usage import Usage
from jevc.policy.domains import Options, Range, Value, spell
from jevc.policy.nodes import Node, Variable
from jevc.policy.policy import Policy, Question


@dataclass(frozen=True)
class Example:
    policy: Policy
    goal: Node
    batch: Batch  # of one record

    @staticmethod
    def find(policy: Policy, solver: Solver, goal: Node) -> Example | None:
        point = solver.example(goal, ordinary)
        return None if point is None else Example(policy, goal, batch_of([point], policy.variables))

    @property
    def condition(self) -> str:
        """A condition that fixes everything that the goal reads."""
        usage = Usage([self.goal], self.batch)
        tests, picked = [], []
        for variable in (*self.policy.facts, *self.policy.params):
            if usage.of(variable)[0]:
                value = variable.domain.value(int(self.batch.columns[variable.name][0]))
                if isinstance(variable.domain, Options) and variable.domain.constants is None:
                    picked.append(f"{variable.name} is {value}")
                else:
                    tests.append(equality(variable.name, value))
        return (" and ".join(tests) or "true") + ("  # where " + "; ".join(picked) if picked else "")

    def as_expectation(self, questions: Sequence[Question]) -> str:
        evaluator = Evaluator(self.policy, self.batch, pinned=False)
        claims = (equality(q.key, q.result(q.answers[evaluator.answers(q)[0]].symbol)) for q in questions)
        return f"expect {' and '.join(claims)} if {self.condition}"

    def as_refutation(self, claim: Node) -> str:
        return f"expect not ({self.policy.source.quote(claim.span)}) if {self.condition}"


def equality(name: str, value: Value) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    return f"{name} = {spell(value)}"


def ordinary(variable: Variable) -> int:
    """The place of a value that a person would think of: a round one, well inside the range."""
    domain = variable.domain
    if not isinstance(domain, Range):
        return 0
    middle = domain.number(domain.size // 2)
    if domain.kind == "date":
        round_values = [Fraction(date.fromordinal(int(middle)).replace(day=1).toordinal())]
    else:
        units = (
            Fraction(10) ** power for power in range(len(str(int(domain.high - domain.low))) - 1, -2, -1)
        )
        round_values = [round(middle / unit) * unit for unit in units]
    places = ((value - domain.low) / domain.step for value in round_values)
    return next((int(p) for p in places if p.denominator == 1 and 0 < p < domain.size - 1), domain.size // 2)
