"""Decisions as Python values, as JSON lines and as CSV."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from jevc.chance import Ints
from jevc.errors import Notify
from jevc.formats.records.read import Records
from jevc.ir.domains import decimal, places, plain
from jevc.ir.nodes import Kind, Node
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.semantics.deciding.decider import Decider, Decisions, require_params
from jevc.semantics.evaluate import Evaluator

Result = bool | int | Decimal | Fraction | date | str | tuple[str, ...] | None
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Results:
    """A batch of decided records, by column."""

    records: Records
    answers: dict[str, list[Result]]
    needs: list[Result]
    values: dict[str, list[Result]]

    def dicts(self) -> Iterator[dict[str, Any]]:
        for row, needs in enumerate(self.needs):
            yield {
                "answers": {key: column[row] for key, column in self.answers.items()},
                "needs": list(needs) if isinstance(needs, tuple) else [],
                "values": {name: column[row] for name, column in self.values.items()},
            }

    def json_lines(self) -> str:
        def members(columns: Mapping[str, list[Result]]) -> str:
            return ", ".join(f"{json.dumps(name).replace('%', '%%')}: %s" for name in columns)

        line = (
            f'{{"answers": {{{members(self.answers)}}}, "needs": %s, "values": {{{members(self.values)}}}}}\n'
        )
        return "".join(line % cells for cells in self._cells(_as_json))

    def csv(self, *, header: bool) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if header:
            writer.writerow(
                [self._own(self.records.place_name), *self.answers, self._own("needs"), *self.values]
            )
        writer.writerows(
            (place, *cells) for place, cells in zip(self.records.places, self._cells(_as_cell), strict=True)
        )
        return text.getvalue()

    def _own(self, heading: str) -> str:
        """A heading that no question or let has."""
        return f"({heading})" if heading in self.answers or heading in self.values else heading

    def _cells(self, spell: Callable[[Result], str]) -> Iterator[tuple[str, ...]]:
        columns = [*self.answers.values(), self.needs, *self.values.values()]
        return zip(*(_mapped(spell, column) for column in columns), strict=True)


def with_params(records: Records, params: Mapping[str, Ints]) -> Batch:
    columns = {name: column.indices for name, column in records.columns.items()}
    lists = {name: column.values for name, column in records.columns.items()}
    return Batch(len(records), {**params, **columns}, lists)


def place_of(records: Records, row: int) -> str:
    return f"{records.place_name} {records.places[row]}"


def results(
    policy: Policy, fixed: Mapping[str, int], batches: Iterable[Records], notify: Notify
) -> Iterator[Results]:
    require_params(policy, fixed)
    decider, unset = Decider(policy, notify), frozenset(param.name for param in policy.params) - fixed.keys()
    for records in batches:
        params = {param.name: np.full(len(records), fixed.get(param.name, 0)) for param in policy.params}
        yield _results(
            policy, records, decider.decide(with_params(records, params), partial(place_of, records), unset)
        )


def _results(policy: Policy, records: Records, decisions: Decisions) -> Results:
    answers: dict[str, list[Result]] = {}
    for question, chosen in zip(policy.questions, decisions.answers, strict=True):
        options = [*(answer.result for answer in question.answers), None]
        answers[question.key] = [options[place] for place in chosen.tolist()]
    needs: list[Result] = [()] * len(records)
    for row in np.flatnonzero(decisions.needs.any(axis=0)).tolist():
        needs[row] = tuple(
            fact.name
            for fact, is_needed in zip(policy.rule_facts, decisions.needs[:, row], strict=True)
            if is_needed
        )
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


def values_of(evaluator: Evaluator, node: Node) -> list[Result]:
    size = len(evaluator.batch)
    if node.kind is Kind.BOOL:
        return list(evaluator.holds(node).tolist())
    if node.kind is Kind.SYMBOL:
        symbols = list(evaluator.policy.codes)
        return [symbols[code] for code in np.broadcast_to(evaluator.value(node), size).tolist()]
    return _mapped(lambda pair: _number(Fraction(*pair), node.kind), evaluator.number(node).pairs(size))


def _number(number: Fraction, kind: Kind) -> Result:
    if kind is Kind.DATE:
        return date.fromordinal(int(number)) if 1 <= number <= date.max.toordinal() else None
    digits = places(number)
    return number if digits is None else decimal(number, digits) if digits else int(number)


def _mapped(change: Callable[[Any], Any], column: Sequence[Any]) -> list[Any]:
    changed = {cell: change(cell) for cell in set(column)}
    return [changed[cell] for cell in column]


def as_text(result: Result) -> str:
    if isinstance(result, Fraction):
        return f"{Decimal(result.numerator) / result.denominator:.17g}"
    return "" if result is None else " ".join(result) if isinstance(result, tuple) else plain(result)


def _as_json(result: Result) -> str:
    if result is None or isinstance(result, tuple | str):
        return json.dumps(result)
    return json.dumps(as_text(result)) if isinstance(result, date) else as_text(result)


def _as_cell(result: Result) -> str:
    """A spreadsheet would run text that starts like a formula."""
    text = as_text(result)
    return f"'{text}" if isinstance(result, str) and text.lstrip(" ").startswith(_FORMULA_STARTS) else text
