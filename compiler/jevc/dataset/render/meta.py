"""The `meta` column of a policy's rows. jevc.formats.items.meta is its model."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jevc.cases.case import Cases
from jevc.cases.identity import Shown, used_params
from jevc.cases.search.targets import Targets
from jevc.chance import Ints, Mask, hashed
from jevc.dataset.render.amounts import AmountCells
from jevc.dataset.render.note import bare_note, note_of
from jevc.dataset.render.records import exact_object
from jevc.dataset.render.strings import (
    Coded,
    Join,
    Text,
    chosen,
    concatenated,
    digits,
    distinct,
    to_json,
    where,
)
from jevc.formats.items.schema import META_VERSION
from jevc.ir.core import Expression
from jevc.ir.nodes import Node
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator
from jevc.text.style import STYLES

_SHORT_NOTE = 20_000
_AT_ONCE = 4  # the work on so many goals is held together, which keeps it in the processor's cache


class MetaWriter:
    def __init__(self, policy: Policy, targets: Targets | None, *, by_label: bool = False) -> None:
        """With `by_label`, an answer's id in the rows is its label, as under `--abstain`."""
        self._by_label = by_label
        self._policy, self._targets = policy, targets
        self._misreadings = targets.misreadings if targets else ()
        spec = bare_note(policy).digest()
        self._opening = f'{{"version":{META_VERSION},"spec":"{spec}","block":'

    @cached_property
    def _note(self) -> str:
        note = note_of(self._policy, self._misreadings).model_dump(exclude_defaults=True)
        return f', "policy": {to_json(note)}'

    def column(
        self,
        cases: Cases,
        evaluator: Evaluator,
        shown: Shown,
        of_text: Sequence[Text],
        amounts: Mapping[str, AmountCells],
        *,
        small: bool,
        join: Join,
        with_spec: bool,
    ) -> tuple[pa.Array, Ints | None]:
        """Where there are amounts, it comes with the number of rows that name each misreading."""
        size = len(cases.batch)
        named = np.any([cells.exposed for cells in amounts.values()], axis=0) if amounts else None
        misread = [
            pa.array(amounts[q.key].misread, pa.string())
            if q.key in amounts
            else self._misread(evaluator, n, named)
            for n, q in enumerate(self._policy.questions)
        ]
        note = self._notes(size, small=small) if with_spec else ""
        column = join([*self._parts(cases, evaluator, shown, misread, amounts), *of_text, note, "}"], size)
        return column, None if named is None else named.sum(axis=1)

    def with_spec(self, column: pa.Array) -> pa.Array:
        """For a small set that was chosen from rows written without the spec."""
        opened = pc.utf8_slice_codeunits(column, 0, -1)
        return concatenated([opened, self._notes(len(column), small=True), "}"], len(column))

    def _notes(self, size: int, *, small: bool) -> Text:
        """Every row of a small set carries the spec, unless that is long."""
        every = size if not small else 1 if len(self._note) <= _SHORT_NOTE else 100
        return where(np.arange(size) % every == 0, self._note)

    def _parts(
        self,
        cases: Cases,
        evaluator: Evaluator,
        shown: Shown,
        misread: Sequence[pa.Array],
        amounts: Mapping[str, AmountCells],
    ) -> Iterator[Text]:
        policy, batch = self._policy, cases.batch
        whole = np.ones(len(batch), bool)  # the other rows lack a fact, and expose nothing
        for fact in policy.rule_facts:
            whole &= ~(cases.removed.get(fact.name, np.False_) & evaluator.present(fact))
        yield from (self._opening, digits(cases.blocks))
        yield chosen([f',"style":{style},"params":' for style in range(STYLES)], cases.styles)
        yield self._params(batch)
        if self._targets and (
            edges := [target.goal for target in self._targets.all if target.edge and not target.is_common]
        ):
            yield chosen(["", ',"edge":false', ',"edge":true'], whole * (1 + _on_edge(evaluator, edges)))
        yield ',"misread":{'
        for place, question in enumerate(policy.questions):
            yield "," * bool(place) + f"{to_json(question.key)}:{{"
            yield from (where(whole, misread[place]), "}")
        yield "}"
        choices = {key: cells.notes for key, cells in amounts.items() if cells.criteria}
        for name in next(iter(choices.values()), ()):
            for place, (key, notes) in enumerate(choices.items()):
                yield where(whole, ("," if place else f',"{name}":{{') + f"{to_json(key)}:")
                yield where(whole, pa.array(notes[name], pa.string()))
            yield where(whole, "}")
        if policy.state or policy.is_prose:
            yield from (',"record":', *exact_object(policy.facts, batch, shown))
        if cases.removals:
            yield pa.array([f', "removed": {to_json(each)}' if each else "" for each in cases.removals])

    def _params(self, batch: Batch) -> Coded:
        """Those that each row uses. Rows share their params, so each draw is written once."""
        params = self._policy.params
        columns = (batch.columns[param.name] for param in params)
        rows, places = distinct(hashed(len(batch), columns))
        draws = batch.only(params).take(rows)
        return Coded(
            concatenated(exact_object(params, draws, used_params(self._policy, draws)), len(draws)), places
        )

    def _misread(self, evaluator: Evaluator, place: int, named: Mask | None) -> pa.Array:
        """For each row, `"3": "decline", ...`: each misreading that it exposes, with the wrong answer."""
        question, size = self._policy.questions[place], len(evaluator.batch)
        ids = {
            self._policy.codes[answer.symbol]: to_json(answer.label if self._by_label else answer.id)
            for answer in question.answers
        }
        gold, codes = evaluator.column(question.table), len(self._policy.codes)
        exposures, counts = [], np.zeros(size, np.min_scalar_type(len(self._misreadings)))
        for number, misreading in enumerate(self._misreadings):
            if number % _AT_ONCE == 0:
                scratch = evaluator.scratch()
            wrong = scratch.column(misreading.tables[place])
            rows = np.flatnonzero(differs := wrong != gold)
            if named is not None:
                named[number, rows] = True
            exposures.append((rows, counts.take(rows), wrong.take(rows).astype(np.int64) + number * codes))
            counts += differs.view(np.uint8)
        # Deal each row's entries into its own stretch of one flat list.
        offsets = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
        flat = np.empty(offsets[-1], np.int64)
        for rows, earlier, entries in exposures:
            flat[offsets.take(rows) + earlier] = entries
        encoded = pc.dictionary_encode(pa.array(flat))
        texts = [f'"{entry // codes}":{ids[entry % codes]}' for entry in encoded.dictionary.to_pylist()]
        flat_texts = pa.array(texts, pa.string()).take(encoded.indices)
        return pc.binary_join(pa.ListArray.from_arrays(offsets.astype(np.int32), flat_texts), ",")


def _on_edge(evaluator: Evaluator, edges: Sequence[Node | Expression]) -> Mask:
    on_edge = np.zeros(len(evaluator.batch), bool)
    for start in range(0, len(edges), _AT_ONCE):
        scratch = evaluator.scratch()
        for edge in edges[start : start + _AT_ONCE]:
            on_edge |= scratch.holds(edge)
    return on_edge
