"""Items from the user's own records."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from jevc.cases.decisions import place_of, with_params
from jevc.cases.seen import Seen, repeats
from jevc.chance import Ints, Keys, Mask, fork
from jevc.dataset.render.rows import ids, with_columns
from jevc.dataset.row_builder import RowBuilder
from jevc.dataset.summary import Summary
from jevc.errors import JevcError, Notify
from jevc.formats.records.cells import AnyText
from jevc.formats.records.read import Records
from jevc.ir.domains import OneOf
from jevc.ir.nodes import Variable, variables_in
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.semantics.deciding.decider import Decider, Decisions, gave_up
from jevc.semantics.evaluate import UNDECIDED, Evaluator
from jevc.semantics.queries import GaveUp

_CONFIRMED = 2_000


def fields(policy: Policy) -> list[Variable]:
    """The facts as records are read for items: an unread `one of` that no template words may be any text."""
    bound = {v.name for v in variables_in([*policy.tables, *policy.lets, *policy.guards])}
    bound = bound.union(*(template.compiled.names for template in policy.templates))
    return [
        replace(f, domain=AnyText((), f.domain)) if isinstance(f.domain, OneOf) and f.name not in bound else f
        for f in policy.facts
    ]


class OwnItems:
    """One item for each record, in order, under params that are drawn for it unless they are set."""

    def __init__(self, policy: Policy, fixed: Mapping[str, int], seed: int, notify: Notify) -> None:
        self.summary = Summary(policy.source.name, policy.header.skill, confirmed=0)
        self._policy, self._builder = policy, RowBuilder(policy, fixed, seed)
        self._decider = Decider(policy, notify)
        self._seen, self._cases = Seen(), Seen()
        self._left_out: dict[str, list[str]] = {}
        self._read = 0

    def tables(self, batches: Iterable[Records], total: int) -> Iterator[pa.Table]:
        """An id ends in its record's number, from 0; `total` is how many records there are."""
        for records in batches:
            if table := self._table(records, total):
                yield table
        self.summary.cases = len(self._cases)
        for reason, places in self._left_out.items():
            self.summary.given_up.append(
                f"left out {len(places):,} {reason} ({', '.join(places[:5])}{', ...' * (len(places) > 5)})"
            )
        if not self.summary.items:
            raise JevcError("; ".join(["the records give no item", *self.summary.given_up]))

    def _table(self, records: Records, total: int) -> pa.Table | None:
        policy, builder = self._policy, self._builder
        numbers = self._read + np.arange(len(records))
        self._read += len(records)
        batch = with_params(
            records, builder.sampler.params(fork(builder.keys(numbers, "records"), "params")).columns
        )
        batch = self._as_shown(batch)
        decisions = self._decider.decide(batch, partial(place_of, records))
        lacking = self._lacking(decisions)
        keep = np.ones(len(batch), bool)
        self._drop(keep, decisions.undefined, records, "for which the policy has no answer")
        self._drop(keep, self._unguardable(decisions), records, "that lack a fact which a `when` reads")
        self._drop(
            keep, self._unprintable(lacking, len(batch)), records, "that lack a fact which a template prints"
        )
        self._drop(
            keep,
            self._unfair(batch, decisions, keep),
            records,
            "that only the ranges decide, which a reader does not know",
        )
        rows = np.flatnonzero(keep)
        if not len(rows):
            return None
        drafts = replace(
            builder.drafts(batch.take(rows), numbers[rows]),
            removed={n: m[rows] for n, m in lacking.items()},
            answers=decisions.answers[:, rows],
        )
        fresh = _fresh(self._seen, builder.identity.items(drafts.batch, drafts.removed))
        self._drop(keep, np.isin(np.arange(len(batch)), rows[~fresh]), records, "that repeat an earlier one")
        if not fresh.any():
            return None
        drafts = drafts.take(np.flatnonzero(fresh))
        _fresh(self._cases, builder.identity.cases(drafts.batch))
        rendered = builder.render(drafts, small=total <= _CONFIRMED)
        self._count(
            rendered.gold, builder.confirm(rendered, max(8, _CONFIRMED - (self.summary.confirmed or 0)))
        )
        return with_columns(
            rendered.table, id=ids(policy.header.source.replace(":", "-"), drafts.blocks, total)
        )

    def _drop(self, keep: Mask, rows: Mask, records: Records, reason: str) -> None:
        for row in np.flatnonzero(keep & rows).tolist():
            self._left_out.setdefault(reason, []).append(place_of(records, row))
        keep &= ~rows

    def _unguardable(self, decisions: Decisions) -> Mask:
        """A record has a guarded fact only where the guard holds, so that must be known."""
        unknown = np.zeros_like(decisions.undefined)
        for guard in self._policy.guards:
            unknown |= ~decisions.known[guard]
        return unknown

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

    def _unprintable(self, lacking: Mapping[str, Mask], size: int) -> Mask:
        names = {name for template in self._policy.templates for name in template.compiled.names}
        mask: Mask = np.logical_or.reduce(
            [np.zeros(size, bool), *(lacking[n] for n in names & lacking.keys())]
        )
        return mask

    def _unfair(self, batch: Batch, decisions: Decisions, keep: Mask) -> Mask:
        policy = self._policy
        by_solver = (decisions.answers != UNDECIDED) & ~np.stack(
            [decisions.known[table] for table in policy.tables]
        )
        unfair = np.zeros(len(batch), bool)
        for row in np.flatnonzero(by_solver.any(axis=0) & keep).tolist():
            try:
                answers = self._builder.oracle.answers(
                    {v.name: batch.value(v, row) for v in variables_in(policy.tables)}, "any"
                )
            except GaveUp:
                raise gave_up() from None
            unfair[row] = any(
                answer is None
                for answer, used_solver in zip(answers, by_solver[:, row], strict=True)
                if used_solver
            )
        return unfair

    def _count(self, gold: Ints, confirmed: int) -> None:
        self.summary.items += gold.shape[1]
        self.summary.confirmed = (self.summary.confirmed or 0) + confirmed
        self.summary.count_answers(self._policy, gold)


def _fresh(seen: Seen, keys: Keys) -> Mask:
    fresh = ~seen.holds(keys) & ~repeats(keys)
    seen.add(keys[fresh])
    return fresh
