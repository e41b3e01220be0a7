"""Tries some values of each unknown fact, which is far cheaper than asking the solver."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jevc.chance import Ints, Mask, below, stream
from jevc.ir.nodes import Node
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import UNDECIDED, Evaluator

_VALUES = 12


@dataclass(frozen=True)
class Trials:
    answers: Ints  # a row for each question: the answer that all trials gave, or UNDECIDED
    needs: Mask  # a row for each rule fact: where it was seen to change an answer
    conclusive: Mask  # the records for which no further trial could change either


def trials(policy: Policy, answered: Sequence[Node], batch: Batch, suspects: Mask, unsettled: Mask) -> Trials:
    """`answered` holds, for each question, the claim that it has an answer."""
    guessed, tried_values = _guessed(policy, batch)
    answers = np.full(unsettled.shape, UNDECIDED)
    is_open, needs = np.zeros_like(unsettled), np.zeros_like(suspects)
    for number, (fact, values) in enumerate(zip(policy.rule_facts, tried_values, strict=True)):
        if not len(rows := np.flatnonzero(suspects[number])):
            continue
        tried = guessed.take(np.repeat(rows, len(values)))
        evaluator = Evaluator(
            policy, tried.with_columns({fact.name: np.tile(values, len(rows))}), pinned=False
        )
        shape = len(answers), len(rows), len(values)
        gold = evaluator.gold().reshape(shape)
        counts = np.reshape(list(map(evaluator.holds, answered)), shape)
        answers[:, rows] = np.where(counts, gold, UNDECIDED).max(axis=2)
        firsts = np.repeat(np.arange(len(rows)) * len(values) + counts.argmax(axis=2), len(values), axis=1)
        changes = [evaluator.differs(evaluator, *pair) for pair in zip(firsts, policy.questions, strict=True)]
        differs = (counts & np.reshape(changes, shape)).any(axis=2)
        is_open[:, rows] |= differs
        needs[number, rows] = differs.any(axis=0)
    is_small = [fact.domain.size <= _VALUES for fact in policy.rule_facts]
    tried_all = (suspects.sum(axis=0) == 1) & suspects[is_small].any(axis=0)
    saw_all = (is_open == unsettled).all(axis=0) & (needs == suspects).all(axis=0)
    return Trials(np.where(is_open, UNDECIDED, answers), needs, tried_all | saw_all)


def _guessed(policy: Policy, batch: Batch) -> tuple[Batch, list[Ints]]:
    """The batch with a guess for each unknown value, and for each rule fact the cells to try."""
    lists, columns, cells = dict(batch.lists), dict(batch.columns), []
    for fact in policy.rule_facts:
        size, own = fact.domain.size, batch.lists[fact.name]
        count = min(size, _VALUES)
        spread = (fact.domain.value(i * (size - 1) // max(1, count - 1)) for i in range(count))
        lists[fact.name] = [*own, *spread]
        cells.append(len(own) + np.arange(count))
        guess = len(own) + below(stream(len(batch), fact.name), count)
        columns[fact.name] = np.where(batch.unknown(fact), guess, columns[fact.name])
    return Batch(len(batch), columns, lists), cells
