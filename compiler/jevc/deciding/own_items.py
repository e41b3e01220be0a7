"""Items from the user's own records."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from jevc.chance import Ints, Keys, Mask, fork
from jevc.deciding.decider import Decider, Decisions, with_params
from jevc.errors import JevcError
from jevc.generate.seen import Seen, repeats
from jevc.generate.summary import Summary
from jevc.generate.workshop import Workshop
from jevc.logic.batch import Batch
from jevc.logic.evaluate import Evaluator
from jevc.logic.queries import GaveUp
from jevc.policy.domains import Filler, OneOf
from jevc.policy.nodes import Variable, variables_in
from jevc.policy.policy import Policy
from jevc.records.read import Records
from jevc.render.rows import UNDECIDED, ids, with_columns

_CONFIRMED = 2_000


def fields(policy: Policy) -> list[Variable]:
    """The facts as records are read for items: an unread `one of` that no template words may be any text."""
    bound = {v.name for v in variables_in([*policy.tables, *policy.lets, *policy.guards])}
    bound = bound.union(*(template.compiled.names for template in policy.templates))
    return [
        replace(f, domain=Filler(())) if isinstance(f.domain, OneOf) and f.name not in bound else f
        for f in policy.facts
    ]


class OwnItems:
    """One item for each record, in order, under params that are drawn for it unless they are set."""

    def __init__(
        self, policy: Policy, fixed: Mapping[str, int], seed: int, notify: Callable[[str], None]
    ) -> None:
        self.summary = Summary(policy.source.name, policy.header.skill, confirmed=0)
        self._policy, self._shop = policy, Workshop(policy, fixed, seed)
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
        policy, shop = self._policy, self._shop
        numbers = self._read + np.arange(len(records))
        self._read += len(records)
        batch = with_params(
            records, shop.sampler.params(fork(shop.keys(numbers, "records"), "params")).columns
        )
        decisions = self._decider.decide(batch, records)
        removed = {fact.name: mask for fact in policy.facts if (mask := batch.unknown(fact)).any()}
        keep = np.ones(len(batch), bool)
        self._drop(keep, decisions.undefined, records, "for which the policy has no answer")
        self._drop(keep, self._unguardable(decisions), records, "that lack a fact which a `when` reads")
        self._drop(keep, self._unprintable(batch), records, "that lack a fact which a template prints")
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
            shop.drafts(batch.take(rows), numbers[rows]),
            removed={n: m[rows] for n, m in removed.items()},
            answers=decisions.answers[:, rows],
        )
        fresh = _fresh(self._seen, shop.identity.items(drafts.batch, drafts.removed))
        self._drop(keep, np.isin(np.arange(len(batch)), rows[~fresh]), records, "that repeat an earlier one")
        if not fresh.any():
            return None
        drafts = drafts.take(np.flatnonzero(fresh))
        _fresh(self._cases, shop.identity.cases(drafts.batch))
        rendered = shop.render(drafts, small=total <= _CONFIRMED)
        self._count(rendered.gold, shop.confirm(rendered, max(8, _CONFIRMED - (self.summary.confirmed or 0))))
        return with_columns(
            rendered.table, id=ids(policy.header.source.replace(":", "-"), drafts.blocks, total)
        )

    def _drop(self, keep: Mask, rows: Mask, records: Records, reason: str) -> None:
        for row in np.flatnonzero(keep & rows).tolist():
            self._left_out.setdefault(reason, []).append(f"{records.place_name} {records.places[row]}")
        keep &= ~rows

    def _unguardable(self, decisions: Decisions) -> Mask:
        """A record has a guarded fact only where the guard holds, so that must be known."""
        return ~np.logical_and.reduce(
            [np.ones(len(decisions.undefined), bool), *map(decisions.certainty.of, self._policy.guards)]
        )

    def _unprintable(self, batch: Batch) -> Mask:
        names = {name for template in self._policy.templates for name in template.compiled.names}
        lacking, evaluator = np.zeros(len(batch), bool), Evaluator(self._policy, batch)
        for fact in self._policy.facts:
            if fact.name in names:
                lacking |= batch.unknown(fact) & evaluator.present(fact)
        return lacking

    def _unfair(self, batch: Batch, decisions: Decisions, keep: Mask) -> Mask:
        policy = self._policy
        by_solver = (decisions.answers != UNDECIDED) & ~np.stack(
            [decisions.certainty.of(table) for table in policy.tables]
        )
        unfair = np.zeros(len(batch), bool)
        for row in np.flatnonzero(by_solver.any(axis=0) & keep).tolist():
            try:
                answers = self._shop.oracle.answers(
                    {v.name: batch.value(v, row) for v in variables_in(policy.tables)}, "any"
                )
            except GaveUp:
                raise JevcError(
                    "the solver gave up on whether some records' unknown facts matter; fill them in"
                ) from None
            unfair[row] = any(
                answer is None for answer, doubted in zip(answers, by_solver[:, row], strict=True) if doubted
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
