"""Makes the probes of a policy's items."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from jevc.cases.case import Cases
from jevc.cases.probes import Changed, Changes, taken
from jevc.chance import Dice, Ints, Mask, below, fork
from jevc.dataset.confirm import confirm
from jevc.dataset.probes.clauses import Clauses
from jevc.dataset.probes.fields import Fields
from jevc.dataset.probes.reasons import why_absent
from jevc.dataset.probes.text import Text, addition, reordered, with_addition
from jevc.dataset.render.amounts import offered
from jevc.dataset.render.policies import PolicyWriter
from jevc.dataset.render.strings import to_json
from jevc.dataset.stored import seal_of
from jevc.dataset.summary import Summary
from jevc.formats.items.meta import Edit
from jevc.formats.items.schema import SCHEMA
from jevc.ir.amounts import amount_questions
from jevc.ir.policy import Policy
from jevc.seen import Seen
from jevc.semantics.batch import Batch
from jevc.semantics.oracle import Oracle
from jevc.text.style import FRAMES, STYLES

_AT_ONCE = 2_048
_FOR_DIAGNOSIS = ("edge", "misread", "nearest", "policy")  # keys of `meta` that a probe goes without

Row = dict[str, Any]


class _Base(NamedTuple):
    row: Row
    text: Text
    meta: dict[str, Any]


class _Probe(NamedTuple):
    base: int  # its place among the items
    text: Text
    targets: str
    meta: dict[str, Any]


class ProbeWriter:
    def __init__(
        self,
        writer: PolicyWriter,
        kinds: Sequence[str],
        fixed: Collection[str],
        excluded: Batch | None,
        summary: Summary,
    ) -> None:
        """`fixed` names the params that no probe may change."""
        self._writer, self._kinds, self._summary = writer, kinds, summary
        self._policy = policy = writer.identity.policy
        in_state = {param for param in policy.params if policy.state and policy.state.prints(param)}
        self._params = [p for p in policy.params if p.name not in fixed and p not in in_state]
        self._clauses, self._fields, self._excluded = Clauses(policy), Fields(policy), Seen()
        self._rules: dict[Edit | None, tuple[PolicyWriter, Oracle]] = {}
        if excluded is not None:
            self._excluded.add(writer.identity.cases(excluded))
        summary.probes = dict.fromkeys(kinds, 0)
        summary.why_no_probe = {kind: why_absent(kind, policy, is_open=writer.is_open) for kind in kinds}

    def tables(self, items: pa.Table, cases: Cases, confirmed: int) -> Iterator[pa.Table]:
        """The items, each followed by its probes. The solver confirms those of the first `confirmed`."""
        for start in range(0, len(items), _AT_ONCE):
            rows = items.slice(start, _AT_ONCE).cast(SCHEMA).to_pylist()
            bases = [
                _Base(r, Text(r["state"], json.loads(r["questions"])), json.loads(r["meta"])) for r in rows
            ]
            some = replace(taken(cases, start + np.arange(len(bases))), options=self._options(bases))
            for kind in self._kinds:
                probes = list(self._probes(kind, bases, some, confirmed - start))
                rows += [_row(kind, bases[probe.base].row, probe) for probe in probes]
                self._summary.probes[kind] += len(probes)
                # One that keeps its base's facts and rule has the gold that was confirmed there.
                count = sum(probe.base < confirmed - start for probe in probes)
                self._summary.confirmed = (self._summary.confirmed or 0) + count
            yield pa.Table.from_pylist(sorted(rows, key=lambda row: row["id"]), SCHEMA)

    def _options(self, bases: Sequence[_Base]) -> Mapping[str, Any]:
        return {
            question.key: offered(question, [base.text.questions[question.key]["criteria"] for base in bases])
            for question in amount_questions(self._policy)
            if not self._writer.is_open
        }

    def _probes(self, kind: str, bases: Sequence[_Base], cases: Cases, confirmed: int) -> Iterator[_Probe]:
        changes = Changes(self._policy, cases, self._is_excluded)
        if kind == "rule":
            yield from self._of_the_rule(changes, bases, confirmed)
        elif kind == "fact":
            yield from self._worded(changes.of_a_fact(), bases, confirmed)
        elif kind == "wording":
            # Another frame, and the other set of comparison words.
            frames = (cases.styles + 1 + below(fork(cases.keys, kind), FRAMES - 1)) % FRAMES
            styles = (cases.styles // FRAMES + 1) * FRAMES % STYLES + frames
            yield from self._worded(Changed(np.arange(len(bases)), replace(cases, styles=styles)), bases, 0)
        else:
            yield from filter(
                None, (self._retold(kind, n, base, cases.batch) for n, base in enumerate(bases))
            )

    def _is_excluded(self, batch: Batch) -> Mask:
        if not self._excluded:
            return np.zeros(len(batch), bool)
        return self._excluded.holds(self._writer.identity.cases(batch))

    def _of_the_rule(self, changes: Changes, bases: Sequence[_Base], confirmed: int) -> list[_Probe]:
        """Each edit costs a proof and a wording, so it takes all the items that it can."""
        probes, left = list[_Probe](), changes.whole.copy()

        def add(changed: Changed, edit: Edit | None) -> None:
            for probe in self._worded(changed, bases, confirmed, edit):
                if _shows_its_change(probe, bases[probe.base]):
                    probes.append(probe)
                    left[probe.base] = False

        add(changes.of_a_param(self._params), None)
        dice = Dice("edits", bases[0].row["id"], bases[0].text.state)
        for edit in dice.shuffled(list(self._clauses.edits)) if left.any() else ():
            changed = changes.under(self._clauses.edited(edit), np.flatnonzero(left))
            if len(changed.rows) and self._clauses.is_sound(edit):
                add(changed, edit)
            if not left.any():
                break
        return probes

    def _rule(self, edit: Edit | None) -> tuple[PolicyWriter, Oracle]:
        if edit not in self._rules:
            policy: Policy = self._clauses.edited(edit) if edit else self._policy
            is_open, abstains = self._writer.is_open, bool(self._writer.abstention)
            self._rules[edit] = PolicyWriter(policy, None, is_open=is_open, abstains=abstains), Oracle(policy)
        return self._rules[edit]

    def _worded(
        self, changed: Changed, bases: Sequence[_Base], confirmed: int, edit: Edit | None = None
    ) -> Iterator[_Probe]:
        places: Ints = changed.rows
        if not len(places):
            return
        writer, oracle = self._rule(edit)
        if count := int(np.count_nonzero(places < confirmed)):
            confirm(writer.identity.policy, oracle, changed.cases, count)
        rows = writer.rows(changed.cases, small=False)
        columns = (column.to_pylist() for column in (rows.state, rows.questions, rows.targets, rows.meta))
        for place, state, written, targets, meta in zip(places.tolist(), *columns, strict=True):
            questions, before = json.loads(written), bases[place].text
            own = {"seal": [seal_of(state), seal_of(written)]} | ({"edit": edit.model_dump()} if edit else {})
            # The options stand as the base has them, which another style would not see to.
            asked = {
                k: q | {"instructions": questions[k]["instructions"]} for k, q in before.questions.items()
            }
            if asked == questions and Text(state, asked) != before:
                yield _Probe(place, Text(state, asked), targets, json.loads(meta) | own)

    def _retold(self, kind: str, place: int, base: _Base, batch: Batch) -> _Probe | None:
        """It keeps its base's seal, which is that of its text once the change is undone."""
        text, targets, dice = base.text, base.row["targets"], Dice(kind, base.row["id"], base.text.state)
        meta = base.meta | {"seal": [seal_of(text.state), base.meta["seal"][1]]}
        if kind == "order":
            moved, spans = reordered(text, self._fields.spans(text.state, batch, place), dice)
            is_new = to_json(moved) != to_json(text)
            return _Probe(place, moved, targets, meta | {"moved": spans}) if is_new else None
        if not (added := addition(self._policy, kind, text, json.loads(targets), dice)):
            return None
        return _Probe(
            place, with_addition(self._policy, text, added), targets, meta | {"added": added.model_dump()}
        )


def _shows_its_change(probe: _Probe, base: _Base) -> bool:
    """The state is the same, and each question that has another gold reads otherwise."""
    before, after = json.loads(base.row["targets"]), json.loads(probe.targets)
    return probe.text.state == base.text.state and all(
        before[key] == after[key] or question != base.text.questions[key]
        for key, question in probe.text.questions.items()
    )


def _row(kind: str, base: Row, probe: _Probe) -> Row:
    meta = {key: value for key, value in probe.meta.items() if key not in _FOR_DIAGNOSIS}
    return base | {
        "id": f"{base['id']}-{kind}",
        "source": f"{base['source']}:{kind}",
        "variant": kind,
        "state": probe.text.state,
        "questions": to_json(probe.text.questions),
        "targets": probe.targets,
        "meta": to_json(meta | {"base": base["id"]}),
    }
