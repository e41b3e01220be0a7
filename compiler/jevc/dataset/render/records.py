"""Facts and params as text: a JSON object, lines, or a spec's template."""

import string
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import product

import numpy as np
import pyarrow as pa

from jevc.cases.identity import Shown
from jevc.chance import Mask, hashed
from jevc.dataset.render.strings import Coded, Text, concatenated, digits, escaped, to_json, where, written
from jevc.ir.domains import Dates, Decimals, Domain, FreeText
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
    return to_json(plain(value)) if isinstance(value, str | date) else plain(value)


def as_exact_json(value: Value) -> str:
    """With a decimal in quotes, so that no reader turns it into a float."""
    return to_json(plain(value)) if isinstance(value, Decimal) else as_json(value)


def _as_json_text(value: Value) -> str:
    return escaped(plain(value))


def exact_object(variables: Sequence[Variable], batch: Batch, shown: Shown) -> list[Text]:
    """For `meta`, which programs read and every row carries: exact, and with no spaces."""
    return ["{", *_fields(variables, batch, shown, as_exact_json, ",", lambda name: f"{to_json(name)}:"), "}"]


def _fields(
    variables: Sequence[Variable],
    batch: Batch,
    shown: Shown,
    spelling: Spelling,
    separator: str,
    label: Callable[[str], str],
) -> list[Text]:
    parts: list[Text] = []
    started = np.zeros(len(batch), bool)
    for variable in variables:
        present = shown.get(variable.name, np.ones(len(batch), bool))
        is_settled = (started | ~present).all()  # every row that has the field needs the separator
        if not is_settled:
            parts.append(where(started & present, separator))
        parts += _spelled(
            variable, batch, spelling, separator * bool(is_settled) + label(variable.name), present
        )
        started |= present
    return parts


def _spelled(variable: Variable, batch: Batch, spelling: Spelling, prefix: str, present: Mask) -> list[Text]:
    """The prefix and the value in the rows that have it, in as few pieces as may be."""
    domain, indices = variable.domain, batch.columns[variable.name]
    if variable.name not in batch.lists and domain.size <= _SMALL_DOMAIN and len(batch) > domain.size:
        return [Coded(_vocabulary(domain, spelling, prefix), (indices + 1) * present)]
    if variable.name not in batch.lists and (pieces := _computed(domain, indices, spelling)):
        sample = spelling(domain.value(0))
        quote = '"' * (spelling in (as_json, as_exact_json) and sample.startswith('"'))
        return [where(present, piece) for piece in (prefix + quote, *pieces, quote)]

    def write(row: int) -> str:
        value = batch.value(variable, row)
        return "" if value is None else prefix + spelling(value)

    return [where(present, written(indices, write))]


@lru_cache(1024)
def _vocabulary(domain: Domain, spelling: Spelling, prefix: str) -> pa.Array:
    return pa.array(
        ["", *(prefix + spelling(domain.value(index)) for index in range(domain.size))], pa.string()
    )


def _computed(domain: Domain, indices: np.ndarray, spelling: Spelling) -> list[Text] | None:
    """A large domain's values, worked out by Arrow, where it spells them as we do."""
    if isinstance(domain, FreeText):
        pieces: list[Text] = []
        for group in _groups(domain, escape=spelling is not plain):
            indices, place = np.divmod(indices, len(group))
            pieces.append(Coded(group, place))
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
        return [digits(units)]
    whole, fraction = np.divmod(np.abs(units), scale)
    places = _computed(FreeText((tuple(string.digits),) * domain.digits), fraction, plain) or []
    return [where(units < 0, "-"), digits(whole), ".", *places]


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
    variables = {v.name: v for v in policy.variables if v.name in template.compiled.names}
    pieces, escape = template.compiled.pieces, escaped if in_json else str
    if pieces is not None and all(shown[name].all() for name in variables if name in shown):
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
    return [written(hashed(len(batch), columns), write)]


def rendered(template: Template, variables: Iterable[Variable], batch: Batch, shown: Shown, row: int) -> str:
    """Raises TemplateFault."""
    has = [v for v in variables if v.name not in shown or shown[v.name][row]]
    return template.compiled.render(
        dict.fromkeys(template.compiled.names) | {v.name: _printable(v, batch, row) for v in has}
    )


def _worded(variable: Variable, batch: Batch, escape: Callable[[str], str]) -> Coded:
    return written(batch.columns[variable.name], lambda row: escape(str(_printable(variable, batch, row))))


def _printable(variable: Variable, batch: Batch, row: int) -> Value | None:
    value = batch.value(variable, row)
    return Worded(value, variable.domain.wording(value)) if isinstance(value, str) else value


def states(policy: Policy, batch: Batch, shown: Shown) -> pa.Array:
    if policy.state:
        return concatenated(filled(policy, policy.state, batch, shown), len(batch))
    if policy.header.state == "lines":
        return concatenated(_fields(policy.facts, batch, shown, plain, "\n", "{}: ".format), len(batch))
    fields = _fields(policy.facts, batch, shown, as_json, ", ", lambda name: f"{to_json(name)}: ")
    return concatenated(["{", *fields, "}"], len(batch))
