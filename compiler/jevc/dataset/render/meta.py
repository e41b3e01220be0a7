"""The `meta` column of a policy's rows. jevc.formats.items.meta is its model."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jevc.cases.case import Cases
from jevc.cases.identity import Shown, used_params
from jevc.cases.search.targets import Targets
from jevc.chance import Ints, Mask, fingerprints
from jevc.dataset.render.amounts import AmountCells
from jevc.dataset.render.note import bare_note, note_of
from jevc.dataset.render.records import exact_object
from jevc.dataset.render.strings import (
    Coded,
    Groups,
    Join,
    Text,
    chosen,
    concatenated,
    distinct,
    numerals,
    to_json,
    where,
    written,
)
from jevc.formats.items.schema import META_VERSION
from jevc.ir.core import Expression
from jevc.ir.nodes import Node
from jevc.ir.policy import Policy
from jevc.semantics.evaluate import Codes, Evaluator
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
        alike: Groups,
        of_text: Sequence[Text],
        amounts: Mapping[str, AmountCells],
        *,
        small: bool,
        join: Join,
        with_spec: bool,
    ) -> tuple[pa.Array, Ints | None]:
        """Rows that are `alike` share their style and params.

        Where there are amounts, it comes with the number of rows that name each misreading.
        """
        size = len(cases.batch)
        named = np.any([cells.exposed for cells in amounts.values()], axis=0) if amounts else None
        misread = [
            pa.array(amounts[q.key].misread, pa.string())
            if q.key in amounts
            else self._misread(evaluator, n, named)
            for n, q in enumerate(self._policy.questions)
        ]
        note = self._notes(size, small=small) if with_spec else ""
        opening = self._opening, *numerals(cases.blocks), self._style_and_params(cases, alike)
        parts = self._parts(cases, evaluator, shown, misread, amounts)
        column = join([*opening, *parts, *of_text, note, "}"], size)
        return column, None if named is None else named.sum(axis=1)

    def with_spec(self, column: pa.Array) -> pa.Array:
        """For a small set that was chosen from rows written without the spec."""
        opened = pc.utf8_slice_codeunits(column, 0, -1)
        return concatenated([opened, self._notes(len(column), small=True), "}"], len(column))

    def _notes(self, size: int, *, small: bool) -> Text:
        """Every row of a small set carries the spec, unless that is long."""
        every = size if not small else 1 if len(self._note) <= _SHORT_NOTE else 100
        carries = np.zeros(size, bool)
        carries[:: max(1, every)] = True
        return where(carries, self._note)

    def _parts(
        self,
        cases: Cases,
        evaluator: Evaluator,
        shown: Shown,
        misread: Sequence[Text],
        amounts: Mapping[str, AmountCells],
    ) -> Iterator[Text]:
        policy, batch = self._policy, cases.batch
        whole = np.ones(len(batch), bool)  # the other rows lack a fact, and expose nothing
        for fact in policy.rule_facts:
            if fact.name in cases.removed:
                whole &= ~(cases.removed[fact.name] & evaluator.present(fact))
        if self._targets and (
            edges := [target.goal for target in self._targets.all if target.edge and not target.is_common]
        ):
            yield chosen(
                ["", ',"edge":false', ',"edge":true'], whole * (_on_edge(evaluator, edges) + np.int8(1))
            )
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

    def _style_and_params(self, cases: Cases, alike: Groups) -> Coded:
        """The params that each row uses. Rows share them, so each draw is written once."""
        some, groups = alike
        params, styles = cases.batch.only(self._policy.params).take(some), cases.styles.take(some)
        rows, places = distinct(fingerprints(len(params), [styles, *params.columns.values()]))
        draws = params.take(rows)
        style = chosen([f',"style":{style},"params":' for style in range(STYLES)], styles[rows])
        used = exact_object(self._policy.params, draws, used_params(self._policy, draws))
        return Coded(concatenated([style, *used], len(draws)), places.take(groups))

    def _misread(self, evaluator: Evaluator, place: int, named: Mask | None) -> Text:
        """For each row, `"3": "decline", ...`: each misreading that it exposes, with the wrong answer."""
        question, size = self._policy.questions[place], len(evaluator.batch)
        gold, codes = evaluator.column(question.table), len(self._policy.codes)
        numbers, columns = [], []
        for number, misreading in enumerate(self._misreadings):
            if number % _AT_ONCE == 0:
                scratch = evaluator.scratch()
            wrong = scratch.column(misreading.tables[place])
            if (differs := wrong != gold).any():
                numbers.append(number)
                columns.append(wrong)
                if named is not None:
                    named[number] |= differs
        if not columns:
            return ""
        ids = {
            self._policy.codes[answer.symbol]: to_json(answer.label if self._by_label else answer.id)
            for answer in question.answers
        }
        # Many rows expose the same ones, whose text is made once.
        rows, places = distinct(fingerprints(size, _packed([gold, *columns], max(ids) - min(ids) + 1)))
        cells = np.stack([column.take(rows) for column in columns]).T
        owners, exposed = np.nonzero(cells != gold.take(rows)[:, None])
        entries = np.take(numbers, exposed) * codes + cells[owners, exposed]
        texts = written(entries, lambda at: f'"{entries[at] // codes}":{ids[entries[at] % codes]}')
        offsets = np.searchsorted(owners, np.arange(len(rows) + 1)).astype(np.int32)
        lists = pa.ListArray.from_arrays(offsets, texts.vocabulary.take(texts.indices))
        return Coded(pc.binary_join(lists, ","), places)


def _packed(columns: Sequence[Codes], radix: int) -> Iterator[Codes]:
    """Several columns as the digits of one, which costs less to hash than each.

    Each column's codes lie within the radix of each other, so a byte that wraps round still tells them apart.
    """
    count = max(1, 8 // max(1, (radix - 1).bit_length()))
    for start in range(0, len(columns), count):
        yield reduce(lambda high, low: high * radix + low, columns[start : start + count])


def _on_edge(evaluator: Evaluator, edges: Sequence[Node | Expression]) -> Mask:
    on_edge = np.zeros(len(evaluator.batch), bool)
    for start in range(0, len(edges), _AT_ONCE):
        scratch = evaluator.scratch()
        for edge in edges[start : start + _AT_ONCE]:
            on_edge |= scratch.holds(edge)
    return on_edge
