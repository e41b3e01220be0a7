"""The signs of arithmetic, on numbers."""

from collections.abc import Iterator
from operator import add, mul, neg, sub, truediv

from jevc.ir.kinds import Kind
from jevc.ir.nodes import Apply, Node
from jevc.ir.operators.entry import Mutator, Operator, Precondition, Typing, Wording

_BINARY = Typing((Kind.NUMBER, Kind.NUMBER), Kind.NUMBER)


def _without_a_term(use: Apply) -> Iterator[tuple[int, Node]]:
    """In `a + b + c`, the inner sum is two terms, and leaves them out itself. A date has no terms."""
    if use.operator.typing == _BINARY:
        for place in (0, 1) if use.operator is ADD else (1,):
            term = use.operands[place]
            if place or not (isinstance(term, Apply) and term.operator in (ADD, SUBTRACT)):
                yield place, use.operands[1 - place]


_TERM_IGNORED = Mutator("term_ignored", "It leaves {part} out of `{whole}`.", _without_a_term)

ADD = Operator(
    name="+",
    typing=_BINARY,
    requires=None,
    bounds=add,
    meaning=add,
    wording=Wording(words="{0} plus {1}", unit="shared", convention=None),
    mutators=(_TERM_IGNORED,),
)
SUBTRACT = Operator(
    name="-",
    typing=_BINARY,
    requires=None,
    bounds=sub,
    meaning=sub,
    wording=Wording(words="{0} minus {1}", unit="shared", convention=None),
    mutators=(_TERM_IGNORED,),
)
MULTIPLY = Operator(
    name="*",
    typing=_BINARY,
    requires=None,
    bounds=mul,
    meaning=mul,
    wording=Wording(words="{0} times {1}", unit="product", convention=None),
    mutators=(),
)
DIVIDE = Operator(
    name="/",
    typing=_BINARY,
    requires=Precondition(1, "=", None, "this divisor", "zero", "narrow its range, or divide by max(..., 1)"),
    bounds=truediv,
    meaning=truediv,
    wording=Wording(words="{0} divided by {1}", unit="quotient", convention=None),
    mutators=(),
)
NEGATE = Operator(
    name="-",
    typing=Typing((Kind.NUMBER,), Kind.NUMBER),
    requires=None,
    bounds=neg,
    meaning=neg,
    wording=Wording(
        words="the negative of {0}",
        unit="shared",
        convention=None,
    ),
    mutators=(),
)

ENTRIES = (ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE)
