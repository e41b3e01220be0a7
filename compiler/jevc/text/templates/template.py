"""A template that a spec or a user supplies."""

import decimal
from collections.abc import Mapping
from functools import cache
from itertools import islice
from typing import Any, Self

from jinja2 import TemplateError, TemplateSyntaxError, nodes

from jevc import limits
from jevc.text.templates.meter import METER, Meter, TemplateFault, check_length, exact
from jevc.text.templates.names import names_read, names_set_apart
from jevc.text.templates.printing import Absent, joined
from jevc.text.templates.rewrite import METER_FILTERS, Metering
from jevc.text.templates.sandbox import Sandbox

Pieces = tuple[tuple[str, str | None], ...]

_PARTS = 10_000  # Jinja takes seconds to compile more
_ARITHMETIC = decimal.Context(prec=2 * limits.RESULT_DIGITS, rounding=decimal.ROUND_HALF_UP)


@cache
def _sandbox() -> Sandbox:
    sandbox = Sandbox()
    sandbox.filters.update(METER_FILTERS)
    return sandbox


class UserTemplate:
    """Every failure, in compiling or in rendering, is a TemplateFault.

    `names` are the variables that it reads. If it is only literal text and bare `{{ name }}`, then
    `pieces` are its (literal, following name) pairs, so that it can be rendered a column at a time.
    """

    def __init__(self, text: str) -> None:
        if len(text) > limits.SPEC_BYTES:
            raise TemplateFault(f"the template is longer than {limits.SPEC_BYTES:,} characters")
        self.text = text
        try:
            tree = _sandbox().parse(text)
            if next(islice(tree.find_all(nodes.Node), _PARTS, None), None):
                raise TemplateFault(f"the template has more than {_PARTS:,} names, values and operations")
            self.names: frozenset[str] = names_read(tree)
            self.set_apart: frozenset[str] = names_set_apart(tree)
            self.pieces: Pieces | None = _pieces(tree)
            metered = Metering().visit(tree).set_environment(_sandbox())
            self._compiled = _sandbox().from_string(metered) if self.pieces is None else None
        except Exception as error:
            raise _fault(error) from error

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.text,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserTemplate) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def render(self, values: Mapping[str, Any]) -> str:
        """The text for these values. One that is None is a fact that the record lacks."""
        token = METER.set(Meter())
        try:
            given = {name: Absent(name) if value is None else exact(value) for name, value in values.items()}
            with decimal.localcontext(_ARITHMETIC):
                text = self._compiled.render(given) if self._compiled else self._fill(given)
            check_length(len(text))
            text.encode()  # half of a surrogate pair could not be written anywhere
            return text
        except Exception as error:
            raise _fault(error) from error
        finally:
            METER.reset(token)

    def _fill(self, given: Mapping[str, Any]) -> str:
        parts: list[object] = []
        for literal, name in self.pieces or ():
            parts.append(literal)
            if name is not None:
                parts.append(given[name] if name in given else _sandbox().undefined(name=name))
        return joined(parts)


def _pieces(tree: nodes.Template) -> Pieces | None:
    pieces: list[tuple[str, str | None]] = []
    literal = ""
    for statement in tree.body:
        if not isinstance(statement, nodes.Output):
            return None
        for part in statement.nodes:
            if isinstance(part, nodes.TemplateData):
                literal += part.data
            elif isinstance(part, nodes.Name):
                pieces.append((literal, part.name))
                literal = ""
            else:
                return None
    return (*pieces, (literal, None)) if literal or not pieces else tuple(pieces)


def _fault(error: Exception) -> TemplateFault:
    match error:
        case TemplateFault():
            message = str(error)
        case TemplateSyntaxError():
            message = f"line {error.lineno} of the template: {error.message}"
        case RecursionError() | MemoryError() | SyntaxError():
            message = "the template nests too deeply"
            if isinstance(error, SyntaxError) and "too many" not in error.msg:
                message = f"the template is not valid: {error.msg}"
        case ZeroDivisionError():
            message = "the template divides by zero"
        case ArithmeticError():
            message = "the template works out a number that is undefined or too large"
        case UnicodeEncodeError():
            message = "the template makes text that is not valid Unicode"
        case TemplateError():
            message = str(error)
        case _:
            message = f"the template failed: {error}"
    line = " ".join(message[:2000].split())
    return TemplateFault(line if len(line) <= 300 else line[:297] + "...")
