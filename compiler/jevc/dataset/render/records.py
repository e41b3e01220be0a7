"""Facts and params as text: a JSON object, lines, prose, or a spec's template."""

import string
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import lru_cache, reduce
from itertools import product

import numpy as np
import pyarrow as pa

from jevc.cases.identity import Shown
from jevc.chance import Ints, Mask, fingerprints, hashed
from jevc.dataset.render.prose import messages
from jevc.dataset.render.strings import (
    Coded,
    Join,
    Text,
    concatenated,
    escaped,
    numerals,
    to_json,
    where,
    written,
)
from jevc.ir.domains import Dates, Decimals, Domain, FreeText
from jevc.ir.facts import Branch, Tree, tree_of
from jevc.ir.kinds import Kind, Value, plain
from jevc.ir.nodes import Variable
from jevc.ir.policy import Policy, Template
from jevc.semantics.batch import Batch
from jevc.syntax.diagnostics import Diagnostic, SpecError
from jevc.text.templates import TemplateFault, Worded

Spelling = Callable[[Value], str]

_SMALL_DOMAIN = 4_096
_EPOCH = date(1970, 1, 1).toordinal()


def as_json(value: Value) -> str:
    return to_json(plain(value)) if isinstance(value, str | date | time) else plain(value)


def as_exact_json(value: Value) -> str:
    """With a decimal in quotes, so that no reader turns it into a float."""
    return to_json(plain(value)) if isinstance(value, Decimal) else as_json(value)


def _as_json_text(value: Value) -> str:
    return escaped(plain(value))


@dataclass(frozen=True)
class _Layout:
    spelling: Spelling
    separator: str
    label: Callable[[str], str]


_JSON = _Layout(as_json, ", ", lambda name: f"{to_json(name)}: ")
_EXACT = _Layout(as_exact_json, ",", lambda name: f"{to_json(name)}:")
_LINES = _Layout(plain, "\n", "{}: ".format)


def exact_object(variables: Sequence[Variable], batch: Batch, shown: Shown) -> list[Text]:
    """For `meta`, which programs read and every row carries: exact, and with no spaces."""
    return ["{", *_members(tree_of(variables), batch, shown, _EXACT), "}"]


def _members(tree: Mapping[str | int, Tree], batch: Batch, shown: Shown, layout: _Layout) -> Iterator[Text]:
    started = np.zeros(len(batch), bool)
    for name, part in tree.items():
        present = _present(part, batch, shown)
        is_settled = (started | ~present).all()  # every row that has the field needs the separator
        if not is_settled:
            yield where(started & present, layout.separator)
        prefix = layout.separator * bool(is_settled) + layout.label(str(name))
        yield from _part(part, batch, shown, layout, prefix, present)
        started |= present


def _part(
    part: Tree, batch: Batch, shown: Shown, layout: _Layout, prefix: str, present: Mask
) -> Iterator[Text]:
    if isinstance(part, Variable):
        has_value = present & shown.get(part.name, True)
        yield from _spelled(part, batch, layout.spelling, prefix, has_value)
        yield where(present & ~has_value, f"{prefix}null")  # a list keeps the place of a value that it lacks
        return
    layout = _JSON if layout is _LINES else layout
    yield where(present, prefix + ("[" if isinstance(part, Branch) else "{"))
    if isinstance(part, Branch):
        lengths = batch.lengths(part.length) * present
        for index, element in enumerate(part.elements.values()):
            yield from _part(element, batch, shown, layout, layout.separator * bool(index), lengths > index)
    else:
        yield from _members(part, batch, shown, layout)
    yield where(present, "]" if isinstance(part, Branch) else "}")


def _present(part: Tree, batch: Batch, shown: Shown) -> Mask:
    if isinstance(part, dict):
        return reduce(np.logical_or, (_present(member, batch, shown) for member in part.values()))
    return shown.get((part.length if isinstance(part, Branch) else part).name, np.ones(len(batch), bool))


def _spelled(variable: Variable, batch: Batch, spelling: Spelling, prefix: str, present: Mask) -> list[Text]:
    """The prefix and the value in the rows that have it, in as few pieces as may be."""
    domain, indices = variable.domain, batch.columns[variable.name]
    if variable.name not in batch.lists and domain.size <= _SMALL_DOMAIN and len(batch) > domain.size:
        return [where(present, Coded(_vocabulary(domain, spelling, prefix), indices))]
    if variable.name not in batch.lists and (pieces := _computed(domain, indices.astype(np.int64), spelling)):
        sample = spelling(domain.value(0))
        quote = '"' * (spelling in (as_json, as_exact_json) and sample.startswith('"'))
        return [where(present, piece) for piece in (prefix + quote, *pieces, quote)]

    def write(row: int) -> str:
        value = batch.value(variable, row)
        return "" if value is None else prefix + spelling(value)

    return [where(present, written(indices, write))]


@lru_cache(1024)
def _vocabulary(domain: Domain, spelling: Spelling, prefix: str) -> pa.Array:
    return pa.array([prefix + spelling(domain.value(index)) for index in range(domain.size)], pa.string())


def _computed(domain: Domain, indices: np.ndarray, spelling: Spelling) -> list[Text] | None:
    """A large domain's values, worked out by Arrow, where it spells them as we do."""
    if isinstance(domain, FreeText):
        pieces: list[Text] = []
        for group in _groups(domain, escape=spelling is not plain):
            rest = indices // len(group)  # np.divmod takes twice as long
            pieces.append(Coded(group, indices - rest * len(group)))
            indices = rest
        return pieces[::-1]
    if (
        not isinstance(domain, Decimals | Dates)
        or max(-domain.low, domain.high, domain.step) * 10**domain.digits >= 10**18
    ):
        return None
    scale = 10**domain.digits
    units = indices * int(domain.step * scale) + int(domain.low * scale)
    if isinstance(domain, Dates):
        return [pa.array((units - _EPOCH).astype(np.int32)).cast(pa.date32()).cast(pa.string())]
    if not domain.digits:
        return numerals(units)
    whole, fraction = np.divmod(np.abs(units), scale)
    places = _computed(FreeText((tuple(string.digits),) * domain.digits), fraction, plain) or []
    return [where(units < 0, "-"), *numerals(whole), ".", *places]


@lru_cache(256)
def _groups(text: FreeText, *, escape: bool) -> list[pa.Array]:
    """Its parts from the last, merged while they stay small."""
    groups: list[list[str]] = [[""]]
    for part in reversed(text.parts):
        if len(part) * len(groups[-1]) > 1_000:
            groups.append([""])
        groups[-1] = [head + tail for head, tail in product(part, groups[-1])]
    return [pa.array([escaped(text) if escape else text for text in group], pa.string()) for group in groups]


def filled(
    policy: Policy, template: Template, batch: Batch, shown: Shown, *, in_json: bool = False
) -> list[Text]:
    """A spec's template, for each row."""
    variables = {v.name: v for v in policy.variables if template.prints(v)}
    pieces, escape = template.compiled.pieces, escaped if in_json else str
    is_flat = all(variable.path == (name,) and not variable.fields for name, variable in variables.items())
    if pieces is not None and is_flat and all(shown[name].all() for name in variables if name in shown):
        parts: list[Text] = []
        for literal, name in pieces:
            parts.append(escape(literal))
            if name and variables[name].domain.kind is Kind.SYMBOL:
                parts.append(_worded(variables[name], batch, escape))
            elif name:
                parts += _spelled(
                    variables[name], batch, _as_json_text if in_json else plain, "", np.ones(len(batch), bool)
                )
        return parts

    def write(row: int) -> str:
        try:
            return escape(rendered(template, variables.values(), batch, shown, row))
        except TemplateFault as fault:
            raise SpecError(policy.source, [Diagnostic(str(fault), template.span)]) from fault

    columns = (np.where(shown.get(name, True), batch.columns[name], -1) for name in variables)
    return [written(fingerprints(len(batch), columns), write)]


def rendered(template: Template, variables: Iterable[Variable], batch: Batch, shown: Shown, row: int) -> str:
    """Raises TemplateFault."""
    values = {str(name): _nested(part, batch, shown, row) for name, part in tree_of(variables).items()}
    return template.compiled.render(dict.fromkeys(template.compiled.names) | values)


def _worded(variable: Variable, batch: Batch, escape: Callable[[str], str]) -> Coded:
    return written(batch.columns[variable.name], lambda row: escape(str(_printable(variable, batch, row))))


def _nested(part: Tree, batch: Batch, shown: Shown, row: int) -> object:
    """What a template sees of a part of the record. None where the record lacks it."""
    if isinstance(part, dict):
        members = {name: _nested(member, batch, shown, row) for name, member in part.items()}
        return {name: value for name, value in members.items() if value is not None}
    variable = part.length if isinstance(part, Branch) else part
    value = (
        _printable(variable, batch, row) if variable.name not in shown or shown[variable.name][row] else None
    )
    if isinstance(part, Branch) and isinstance(value, int):
        return [_nested(part.elements[index], batch, shown, row) for index in range(value)]
    return value


def _printable(variable: Variable, batch: Batch, row: int) -> Value | None:
    value = batch.value(variable, row)
    return Worded(value, variable.domain.wording(value)) if isinstance(value, str) else value


def states(
    policy: Policy, batch: Batch, shown: Shown, draws: Sequence[Ints] = (), join: Join = concatenated
) -> pa.Array:
    """`draws` are the rows' blocks and styles, which fix the order and the sentences of a message."""
    if policy.is_prose:
        return messages(policy, batch, shown, hashed(len(batch), draws))
    if policy.state:
        return join(filled(policy, policy.state, batch, shown), len(batch))
    if policy.header.state == "lines":
        return join(_members(tree_of(policy.facts, grouped=False), batch, shown, _LINES), len(batch))
    return join(["{", *_members(tree_of(policy.facts), batch, shown, _JSON), "}"], len(batch))
