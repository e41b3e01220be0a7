"""Applies a policy to the user's records."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import compress

import numpy as np

from jevc.cases.room import room_of, with_room
from jevc.chance import Ints
from jevc.errors import Notify
from jevc.formats.decisions import Result, Results, mapped
from jevc.formats.records.read import Records
from jevc.ir.amounts import AmountQuestion
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Node, Variable
from jevc.ir.policy import Policy
from jevc.ir.settings import fixed_params, refuse_unknown
from jevc.semantics.batch import Batch
from jevc.semantics.deciding.decider import Decider, Decisions, fields, require_params
from jevc.semantics.evaluate import UNDECIDED, Evaluator

RecordReader = Callable[[Sequence[Variable]], Iterable[Records]]  # reads the records for these facts


def with_params(records: Records, params: Mapping[str, Ints]) -> Batch:
    columns = {name: column.indices for name, column in records.columns.items()}
    lists = {name: column.values for name, column in records.columns.items()}
    return Batch(len(records), {**params, **columns}, lists)


def longest(records: Records, name: str) -> int:
    return max(filter(None, records.columns[name].values), default=0)


def place_of(records: Records, row: int) -> str:
    return f"{records.place_name} {records.places[row]}"


def results(
    policy: Policy, settings: Mapping[str, object], read: RecordReader, notify: Notify, advice: str
) -> Iterator[Results]:
    """`advice` shows how the caller's user sets a param, whose name takes the place of `{}`."""
    refuse_unknown(settings, [policy])
    fixed = fixed_params(settings, policy)
    require_params(policy, fixed, advice)
    unset = frozenset(param.name for param in policy.params) - fixed.keys()

    @lru_cache(4)
    def fitting(*lengths: tuple[str, int]) -> tuple[Policy, Decider]:
        wider = with_room(policy, dict(lengths))
        return wider, Decider(wider, notify)

    for records in read(fields(policy)):
        wider, decider = fitting(
            *((name, max(room, longest(records, name))) for name, room in room_of(policy).items())
        )
        params = {param.name: np.full(len(records), fixed.get(param.name, 0)) for param in policy.params}
        yield _results(
            wider, records, decider.decide(with_params(records, params), partial(place_of, records), unset)
        )


def _results(policy: Policy, records: Records, decisions: Decisions) -> Results:
    answers: dict[str, list[Result]] = {}
    for question, chosen in zip(policy.questions, decisions.answers, strict=True):
        options = [*(answer.result for answer in question.answers), None]
        answers[question.key] = [options[place] for place in chosen.tolist()]
        if isinstance(question, AmountQuestion):
            amounts = zip(values_of(decisions.evaluator, question.table), chosen.tolist(), strict=True)
            answers[question.key] = [None if place == UNDECIDED else amount for amount, place in amounts]
    for (place, row), amount in decisions.solved.items():
        question = policy.questions[place]
        answers[question.key][row] = _number(amount, question.table.kind)
    needs: list[Result] = [()] * len(records)
    for row in np.flatnonzero(decisions.needs.any(axis=0)).tolist():
        facts = compress(policy.rule_facts, decisions.needs[:, row])
        needs[row] = tuple(dict.fromkeys(_to_ask_for(fact, decisions.evaluator.batch, row) for fact in facts))
    values = {
        let.name: [
            value if is_certain else None
            for value, is_certain in zip(
                values_of(decisions.evaluator, let), decisions.known[let].tolist(), strict=True
            )
        ]
        for let in policy.lets
    }
    return Results(records, answers, needs, values)


def _to_ask_for(fact: Variable, batch: Batch, row: int) -> str:
    """Of a list that is unknown as a whole, the list."""
    name = fact.slot.list if fact.slot else fact.name
    return name if batch.lists[name][batch.columns[name][row]] is None else fact.name


def values_of(evaluator: Evaluator, node: Node) -> list[Result]:
    size = len(evaluator.batch)
    if node.kind is Kind.BOOL:
        return list(evaluator.holds(node).tolist())
    if node.kind is Kind.SYMBOL:
        symbols = list(evaluator.policy.codes)
        return [symbols[code] for code in np.broadcast_to(evaluator.value(node), size).tolist()]
    return mapped(lambda pair: _number(Fraction(*pair), node.kind), evaluator.number(node).pairs(size))


def _number(number: Fraction, kind: Kind) -> Result:
    value = kind.value_of(number)
    return number if value is None and kind is Kind.NUMBER else value
