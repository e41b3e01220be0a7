"""The user's own records as cases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from jevc.cases.case import Cases, cases_of
from jevc.cases.decisions import place_of, values_of, with_params
from jevc.cases.identity import Identity, printed_names
from jevc.cases.room import room_of
from jevc.cases.search.sampler import Sampler
from jevc.chance import Ints, Mask, fork, keys_for
from jevc.errors import JevcError, Notify
from jevc.formats.records.cells import AnyText
from jevc.formats.records.read import Records
from jevc.ir.amounts import amount_questions
from jevc.ir.domains import OneOf
from jevc.ir.nodes import Variable
from jevc.ir.policy import Policy
from jevc.ir.traversal import variables_in
from jevc.seen import Seen
from jevc.semantics.batch import Batch
from jevc.semantics.deciding.decider import Decider, Decisions, gave_up
from jevc.semantics.evaluate import UNDECIDED, Evaluator
from jevc.semantics.oracle import Oracle
from jevc.semantics.queries import GaveUp

_LISTED = 5  # places of records that were left out for one reason


def fields(policy: Policy) -> list[Variable]:
    """The facts as records are read for items: an unread `one of` that no template words may be any text."""
    bound = printed_names(policy) | {
        v.name for v in variables_in([*policy.tables, *policy.lets, *policy.guards])
    }
    return [
        replace(f, domain=AnyText((), f.domain)) if isinstance(f.domain, OneOf) and f.name not in bound else f
        for f in policy.facts
    ]


class RecordCases:
    """One case for each record, in order, under params that are drawn for it unless they are set."""

    def __init__(self, identity: Identity, fixed: Mapping[str, int], seed: int, notify: Notify) -> None:
        self._policy = policy = identity.policy
        self._identity, self._oracle, self._seed = identity, Oracle(policy), seed
        self._sampler, self._decider = Sampler(policy, fixed), Decider(policy, notify)
        self._seen = Seen()
        self._left_out = Counter[str]()
        self._places: dict[str, list[str]] = defaultdict(list)

    def cases(self, batches: Iterable[Records]) -> Iterator[Cases]:
        """Each has its record's number, from 0."""
        read = 0
        for records in batches:
            if cases := self._cases(records, read + np.arange(len(records))):
                yield cases
            read += len(records)
        if not self._seen:
            raise JevcError("; ".join(["the records give no item", *self.given_up()]))

    def given_up(self) -> list[str]:
        return [
            f"left out {count:,} {reason} ({', '.join(self._places[reason])}{', ...' * (count > _LISTED)})"
            for reason, count in self._left_out.items()
        ]

    def _cases(self, records: Records, numbers: Ints) -> Cases | None:
        params = self._sampler.params(fork(keys_for(numbers, self._seed, "records"), "params"))
        batch = self._as_shown(with_params(records, params.columns))
        decisions = self._decider.decide(batch, partial(place_of, records))
        lacking, keep = self._lacking(decisions), np.ones(len(batch), bool)

        def drop(mask: Mask, reason: str) -> None:
            if len(rows := np.flatnonzero(keep & mask)):
                self._left_out[reason] += len(rows)
                places = self._places[reason]
                places += [place_of(records, row) for row in rows[: _LISTED - len(places)].tolist()]
                keep[rows] = False

        def kept() -> tuple[Batch, dict[str, Mask]]:
            return batch.take(keep), {name: mask[keep] for name, mask in lacking.items()}

        for name, room in room_of(self._policy).items():
            length = next(fact for fact in self._policy.facts if fact.name == name)
            drop(batch.lengths(length) > room, f"in which `{name}` is longer than its range")
            drop(lacking.get(name, np.zeros(len(batch), bool)), f"that lack `{name}`")
        drop(decisions.undefined, "for which the policy has no answer")
        unknown_guards = [~decisions.known[guard] for guard in self._policy.guards]
        drop(np.any(unknown_guards, axis=0), "that lack a fact which a `when` reads")
        unprintable = [lacking[name] for name in printed_names(self._policy) & lacking.keys()]
        drop(np.any(unprintable, axis=0), "that lack a fact which a template prints")
        drop(
            self._unfair(batch, decisions, keep), "that only the ranges decide, which a reader does not know"
        )
        drop(self._unwritable(decisions), "whose amount cannot be written out")
        if keep.any():
            repeated = keep.copy()
            repeated[keep] = self._seen.add(self._identity.items(*kept()))
            drop(repeated, "that repeat an earlier one")
        if not keep.any():
            return None
        chosen, removed = kept()
        cases = cases_of(
            self._identity, chosen, numbers[keep], self._seed, "items", gold=decisions.answers[:, keep]
        )
        return replace(cases, numbers=cases.blocks, removed=removed)

    def _as_shown(self, batch: Batch) -> Batch:
        """Without the facts whose guards fail: the state hides them, so no gold may rest on them."""
        evaluator, columns, lists = Evaluator(self._policy, batch), dict(batch.columns), dict(batch.lists)
        for fact in self._policy.facts:
            if fact.guard:
                columns[fact.name] = np.where(
                    evaluator.present(fact), columns[fact.name], len(lists[fact.name])
                )
                lists[fact.name] = [*lists[fact.name], None]
        return Batch(len(batch), columns, lists)

    def _lacking(self, decisions: Decisions) -> dict[str, Mask]:
        """For a fact, the records that should have it and do not."""
        evaluator = decisions.evaluator
        masks = {f.name: evaluator.batch.unknown(f) & evaluator.present(f) for f in self._policy.facts}
        return {name: mask for name, mask in masks.items() if mask.any()}

    def _unwritable(self, decisions: Decisions) -> Mask:
        """Outside the ranges, an amount's decimals may never end, and a date may leave the calendar."""
        unwritable = np.zeros_like(decisions.undefined)
        for question in amount_questions(self._policy):
            values = values_of(decisions.evaluator, question.table)
            unwritable |= [value is None or isinstance(value, Fraction) for value in values]
        unwritable[[row for _, row in decisions.solved]] = True
        return unwritable

    def _unfair(self, batch: Batch, decisions: Decisions, keep: Mask) -> Mask:
        policy = self._policy
        by_solver = (decisions.answers != UNDECIDED) & ~np.stack(
            [decisions.known[table] for table in policy.tables]
        )
        unfair = np.zeros(len(batch), bool)
        for row in np.flatnonzero(by_solver.any(axis=0) & keep).tolist():
            values = {v.name: batch.value(v, row) for v in variables_in(policy.tables)}
            try:
                answers = self._oracle.answers(values, "any")
            except GaveUp:
                raise gave_up() from None
            unfair[row] = any(answers[place] is None for place in np.flatnonzero(by_solver[:, row]))
        return unfair
