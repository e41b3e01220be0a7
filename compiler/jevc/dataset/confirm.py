"""The solver derives the gold of rows from what they show, with no help from the evaluator."""

import numpy as np

from jevc.cases.case import Cases
from jevc.cases.identity import shown_facts
from jevc.cases.search.sampler import active_facts
from jevc.ir.amounts import amount_questions
from jevc.ir.policy import Policy, Question
from jevc.semantics.evaluate import UNDECIDED, Evaluator
from jevc.semantics.exact import Exact
from jevc.semantics.oracle import Oracle


def confirm(policy: Policy, oracle: Oracle, cases: Cases, count: int) -> None:
    """The first `count` of the cases."""
    batch = cases.batch.take(np.arange(count))
    evaluator = Evaluator(policy, batch)
    shown = shown_facts(evaluator, {name: mask[:count] for name, mask in cases.removed.items()})
    read = [*policy.params, *active_facts(policy)]
    amounts: dict[Question, Exact] = {q: evaluator.number(q.table) for q in amount_questions(policy)}
    columns = {variable.name: batch.values(variable) for variable in read}
    for row in range(count):
        values = {
            name: column[row] for name, column in columns.items() if name not in shown or shown[name][row]
        }
        gold = [
            None
            if place == UNDECIDED
            else amounts[question].at(row)
            if question in amounts
            else question.answers[place].symbol
            for question, place in zip(policy.questions, cases.gold[:, row], strict=True)
        ]
        derived = oracle.answers(values, "range" if batch.lists or None not in gold else "assumed")
        if derived != gold:
            raise AssertionError(
                f"a fault in jevc: the evaluator gives {gold} and the solver {derived} for {values}"
            )
