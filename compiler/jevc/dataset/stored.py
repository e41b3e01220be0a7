"""The policy behind a stored row, and the record and params that the row puts to it."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np
import xxhash

from jevc import limits
from jevc.cases.identity import used_params
from jevc.cases.records import fields
from jevc.dataset.spec import checked, policy_of
from jevc.errors import JevcError
from jevc.formats.items.meta import Meta, PolicyNote
from jevc.formats.items.row import Item, ItemQuestion
from jevc.ir.amounts import AmountQuestion
from jevc.ir.answers import Amount
from jevc.ir.kinds import Value
from jevc.ir.nodes import Slot, Variable
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch, batch_of
from jevc.syntax.diagnostics import SpecError
from jevc.syntax.source import Source
from jevc.text.amounts import amount_in


class Mismatch(Exception):
    """A row that does not fit its policy. The message says how."""


@dataclass(frozen=True)
class Case:
    facts: Mapping[str, Value]  # those that the row has; users' own records need not keep to the ranges
    params: Mapping[str, int]  # those that the row's rule uses, each as a place in its domain
    left_out: frozenset[str] = frozenset()  # the facts that have their defaults, since the state omits them


def is_of_policy(meta: Meta | None) -> bool:
    return bool(meta and meta.spec and not meta.case)


def carried_note(meta: Meta | None) -> PolicyNote | None:
    """The row's copy of its spec, if that is the text which `meta.spec` names."""
    if not (meta and meta.policy):
        return None
    return meta.policy if meta.policy.digest() == meta.spec else None


def seal_of(text: str) -> int:
    return xxhash.xxh32_intdigest(_encoded(text))


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def policy_in(note: PolicyNote) -> Policy:
    """Held to the same limits and proofs as a spec in a file. It brings its document, and reads no file."""
    texts = (note.text, limits.SPEC_BYTES), (note.document or "", limits.SPEC_BYTES)
    if any(len(text) > most or re.search("[\0\ud800-\udfff]", text) for text, most in texts):
        raise JevcError(f"{note.file} is too large, or is not plain text")
    try:
        policy = policy_of(checked(Source(note.file, note.text, note.document)), "a row's `meta.policy`")
    except SpecError as error:
        raise JevcError(next(d.message for d in error.diagnostics if d.severity == "error")) from error
    return policy.generated if note.wording == "generated" else policy


def shown_values(item: Item) -> dict[str, Any]:
    """A row's facts, read without its policy. Those of a template come from `meta`."""
    if item.meta and item.meta.record is not None:
        return _flat(item.meta.record)
    with suppress(Mismatch):
        return _flat(_object(item.state))
    with suppress(Mismatch):
        lists = re.findall(r"(?m)^([\w.]+): \[.*\]$", item.state)
        return _flat(_lines(item.state, re.findall(r"(?m)^([\w.]+): ", item.state), lists))
    return {}


def amounts_of(asked: ItemQuestion, question: AmountQuestion) -> dict[str, str]:
    """For each of a row's options that is an amount in the question's unit, that amount's id."""
    options = asked.criteria if isinstance(asked.criteria, dict) else {}
    values = {letter: amount_in(question, str(text)) for letter, text in options.items()}
    assert isinstance(question.kind, Amount)
    return {letter: question.kind.id_of(value) for letter, value in values.items() if value is not None}


class CaseReader:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._facts = {fact.name: fact for fact in fields(policy)}
        self._lists = [fact.name for fact in policy.facts if fact.fields]
        self._defaults = {fact.name: fact.default for fact in policy.facts if fact.default is not None}
        self._params = {param.name: param for param in policy.params}
        self._needed = lru_cache(4096)(self._params_needed)
        self._shaping = [p.name for p in policy.params if not p.domain.is_ordered]

    def read(self, item: Item) -> Case:
        """The facts come from `state`, unless that is a template or prose. Raises Mismatch."""
        assert item.meta
        if self._policy.state or self._policy.is_prose:
            cells, in_text = item.meta.record, True
            if cells is None:
                raise Mismatch("meta.record is missing, and the state is a template or prose")
        elif self._policy.header.state == "lines":
            cells, in_text = _lines(item.state, self._facts, self._lists), True
        else:
            cells, in_text = _object(item.state), False
        facts = {}
        for name, cell in _flat(cells).items():
            if name not in self._facts:
                raise Mismatch(f"the record has `{name}`, which is no fact of the policy")
            value = _value(self._facts[name], cell, in_text=in_text)
            if value is None:
                raise Mismatch(f"the record gives `{name}` as {_as_text(cell)[:60]}, which it cannot be")
            facts[name] = value
        left_out = frozenset(self._defaults.keys() - facts.keys())
        return Case(self._defaults | facts, self._places(item.meta.params), left_out)

    def _places(self, params: Mapping[str, Any]) -> dict[str, int]:
        places = {}
        for name, value in params.items():
            place = self._params[name].domain.index_of(value) if name in self._params else None
            if place is None:
                raise Mismatch(f"meta.params sets `{name}` to {value}, which the policy does not allow")
            places[name] = place
        for name in self._needed(tuple(places.get(name, 0) for name in self._shaping)):
            if name not in places:
                raise Mismatch(f"meta.params lacks `{name}`")
        return places

    def _params_needed(self, shape: tuple[int, ...]) -> list[str]:
        batch = batch_for(self._policy, [Case({}, dict(zip(self._shaping, shape, strict=True)))])
        return [name for name, used in used_params(self._policy, batch).items() if used[0]]


def batch_for(policy: Policy, cases: Sequence[Case]) -> Batch:
    """A param that a row's rule does not use takes its first value."""
    unused = dict.fromkeys((param.name for param in policy.params), 0)
    params = batch_of([{**unused, **case.params} for case in cases], policy.params).columns
    lists = {fact.name: [case.facts.get(fact.name) for case in cases] for fact in policy.facts}
    return Batch(len(cases), {**params, **dict.fromkeys(lists, np.arange(len(cases)))}, lists)


def _object(state: str) -> dict[str, Any]:
    try:
        cells = json.loads(state, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError):
        cells = None
    if not isinstance(cells, dict):
        raise Mismatch("the state is not a JSON object")
    return cells


def _flat(cells: Mapping[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """Nested JSON by the names of its facts. A list gives its length, and what each element has."""
    flat: dict[str, Any] = {}
    for key, cell in cells.items():
        name = prefix + key
        if isinstance(cell, list) and depth < limits.NESTING:
            elements = {Slot(name, i, "").name: part for i, part in enumerate(cell) if part is not None}
            flat |= {name: len(cell), **_flat(elements, "", depth + 1)}
        elif isinstance(cell, dict) and depth < limits.NESTING:
            flat |= _flat(cell, f"{name}.", depth + 1)
        else:
            flat[name] = cell
    return flat


def _lines(state: str, names: Iterable[str], lists: Iterable[str]) -> dict[str, Any]:
    """Facts stand in the spec's order. Any other line belongs to the text above it."""
    cells: dict[str, Any] = {}
    to_come, last = list(names), None
    for line in state.split("\n") if state else ():
        name, colon, text = line.partition(": ")
        if colon and name in to_come:
            cells[name], last, to_come = text, name, to_come[to_come.index(name) + 1 :]
        elif last:
            cells[last] += f"\n{line}"
        else:
            raise Mismatch("the state does not start with a fact of the policy")
    for name in filter(cells.__contains__, lists):
        with suppress(ValueError, ArithmeticError, RecursionError):
            cells[name] = json.loads(cells[name], parse_float=Decimal)
    return cells


def _as_text(cell: Any) -> str:
    if isinstance(cell, Decimal) and abs(cell.adjusted()) < 200:
        return f"{cell:f}"
    return str(cell) if isinstance(cell, str | Decimal) else json.dumps(cell, default=str)


def _value(fact: Variable, cell: Any, *, in_text: bool) -> Value | None:
    """In JSON, only text, dates and times stand in quotes."""
    value = fact.domain.read(_as_text(cell))
    return value if in_text or isinstance(cell, str) == isinstance(value, str | date | time) else None
