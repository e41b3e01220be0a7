"""Applies a policy to the user's records."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import compress

import numpy as np

from jevc.cases.room import room_of, with_room
from jevc.chance import Ints, Mask
from jevc.distinct import distinct
from jevc.errors import Notify
from jevc.formats.decisions import Result, Results
from jevc.formats.records.batch import Column
from jevc.formats.records.cells import Unread
from jevc.formats.records.read import Records
from jevc.ir.amounts import AmountQuestion
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Node, Variable
from jevc.ir.policy import Policy
from jevc.ir.settings import fixed_params, refuse_unknown
from jevc.ir.traversal import variables_in
from jevc.semantics.batch import Batch
from jevc.semantics.deciding.decider import Decider, Decisions, require_params
from jevc.semantics.evaluate import UNDECIDED, Evaluator

RecordReader = Callable[[Sequence[Variable]], Iterable[Records]]  # reads the records for these facts


def _fields(policy: Policy) -> list[Variable]:
    """The facts as records are read for deciding: one that decides nothing may hold any text."""
    read = variables_in([*policy.tables, *policy.lets, *policy.guards])
    return [fact if fact in read else replace(fact, domain=Unread(())) for fact in policy.facts]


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

    for records in read(_fields(policy)):
        wider, decider = fitting(
            *((name, max(room, longest(records, name))) for name, room in room_of(policy).items())
        )
        params = {param.name: np.full(len(records), fixed.get(param.name, 0)) for param in policy.params}
        yield _results(
            wider, records, decider.decide(with_params(records, params), partial(place_of, records), unset)
        )


def _results(policy: Policy, records: Records, decisions: Decisions) -> Results:
    evaluator, answers = decisions.evaluator, {}
    for question, chosen in zip(policy.questions, decisions.answers, strict=True):
        if isinstance(question, AmountQuestion):
            column = _column(evaluator, question.table)
        else:
            column = Column([answer.result for answer in question.answers], chosen)
        answers[question.key] = column.only(chosen != UNDECIDED)
    for (place, row), amount in decisions.solved.items():
        question = policy.questions[place]
        column = answers[question.key]
        column.indices[row] = len(column.values)
        column.values.append(_number(amount, question.table.kind))
    values = {let.name: _column(evaluator, let).only(decisions.known[let]) for let in policy.lets}
    return Results(records, answers, _needs(policy, evaluator.batch, decisions.needs), values)


def _needs(policy: Policy, batch: Batch, needs: Mask) -> Column:
    """Of a list that is unknown as a whole, the list is asked for."""
    facts = {fact.name: fact for fact in policy.facts}
    asked: dict[str, Mask] = {}
    for fact, needed in zip(policy.rule_facts, needs, strict=True):
        whole = facts[fact.slot.list] if fact.slot else fact
        for name, where in (whole.name, batch.unknown(whole)), (fact.name, ~batch.unknown(whole)):
            asked[name] = asked.get(name, np.False_) | (needed & where)
    rows, places = distinct(len(batch), asked.values())
    table = np.array([where[rows] for where in asked.values()]).reshape(len(asked), len(rows))
    return Column([tuple(compress(asked, row)) for row in table.T.tolist()], places)


def values_of(evaluator: Evaluator, node: Node) -> list[Result]:
    return _column(evaluator, node).to_list()


def _column(evaluator: Evaluator, node: Node) -> Column:
    size = len(evaluator.batch)
    if not node.kind.is_numeric:
        values = [False, True] if node.kind is Kind.BOOL else list(evaluator.policy.codes)
        return Column(values, np.broadcast_to(evaluator.value(node), size).astype(np.int64))
    number = evaluator.number(node)
    rows, places = distinct(size, [number.top.values, number.bottom.values])
    return Column([_number(number.at(row), node.kind) for row in rows.tolist()], places)


def _number(number: Fraction, kind: Kind) -> Result:
    value = kind.value_of(number)
    return number if value is None and kind is Kind.NUMBER else value
