"""Types and wording as declared, to domains and `Wording`."""

import re
import string
from collections.abc import Sequence
from datetime import date
from fractions import Fraction

from jevc import limits
from jevc.policy.domains import NAMED, Domain, Filler, OneOf, Range, spell
from jevc.policy.nodes import Constant, Kind, Wording
from jevc.syntax import tree
from jevc.syntax.diagnostics import Mistake

_MOST_CODE_DIGITS = 18


def literal(expression: tree.Expression) -> Constant | None:
    """The constant that an expression spells, if it is only that."""
    span = expression.span
    match expression:
        case tree.Number(text=text):
            return Constant(span, Kind.NUMBER, Fraction(text), len(text.partition(".")[2]))
        case tree.Date(text=text):
            try:
                return Constant(span, Kind.DATE, Fraction(date.fromisoformat(text).toordinal()))
            except ValueError:
                raise Mistake(f"{text} is not a date", span, "dates are year-month-day") from None
        case tree.String(text=text):
            return Constant(span, Kind.SYMBOL, text)
        case tree.Boolean(value=value):
            return Constant(span, Kind.BOOL, value)
        case tree.Unary(operator="+" | "-" as sign, operand=tree.Number(text=text)):
            return Constant(span, Kind.NUMBER, Fraction(sign + text), len(text.partition(".")[2]))
    return None


def domain_of(declared: tree.NamedType | tree.RangeType | tree.OneOfType | tree.CodeType) -> Domain:
    match declared:
        case tree.NamedType():
            return NAMED[declared.kind]
        case tree.RangeType():
            return _range(declared)
        case tree.OneOfType():
            return _one_of(declared)
        case tree.CodeType(pattern=pattern):
            if not 1 <= pattern.text.count("#") <= _MOST_CODE_DIGITS:
                raise Mistake(
                    f"a code has 1 to {_MOST_CODE_DIGITS} `#` marks, one for each digit", pattern.span
                )
            parts = re.findall("#|[^#]+", pattern.text)
            return Filler(tuple(tuple(string.digits) if part == "#" else (part,) for part in parts))


def _range(declared: tree.RangeType) -> Range:
    kind = Kind.DATE if declared.kind == "date" else Kind.NUMBER
    (low, low_digits), (high, high_digits) = _bound(declared.low, kind), _bound(declared.high, kind)
    step, step_digits = _bound(declared.step, Kind.NUMBER) if declared.step else (None, 0)
    digits = max(low_digits, high_digits, step_digits)
    if digits and declared.kind != "decimal":
        hint = "write `decimal` for a range with fractions" if declared.kind == "int" else ""
        raise Mistake(f"`{declared.kind}` counts in whole steps", declared.span, hint)
    if low > high:
        raise Mistake(
            "this range is empty: it ends before it starts", declared.span, "put the smaller end first"
        )
    if declared.step and step is not None and step <= 0:
        raise Mistake("a step must be more than 0", declared.step.span)
    step = step or Fraction(1, 10**digits)
    size = (high - low) // step + 1
    if size > limits.RANGE_SIZE:
        raise Mistake(
            f"a range may hold at most {limits.RANGE_SIZE:,} values", declared.span, "give it a `step`"
        )
    domain = Range(declared.kind, low, step, size, digits)  # type: ignore[arg-type]
    if domain.high != high:
        hint = f"the last value is {spell(domain.value(size - 1))}"
        raise Mistake("the steps do not land on the end of the range", declared.high.span, hint)
    return domain


def _bound(expression: tree.Expression, kind: Kind) -> tuple[Fraction, int]:
    constant = literal(expression)
    if constant is None or constant.kind is not kind or not isinstance(constant.value, Fraction):
        example = "2026-01-31" if kind is Kind.DATE else "100"
        raise Mistake(f"expected {kind.value} such as {example}", expression.span)
    return constant.value, constant.digits


def _one_of(declared: tree.OneOfType) -> OneOf:
    wordings: dict[str, str] = {}
    for value, worded in declared.values:
        words = (worded or value).text
        if not value.text.strip() or not words.strip():
            raise Mistake("a value cannot be empty", value.span, "an empty cell means that a fact is unknown")
        if value.text in wordings:
            raise Mistake(f"{spell(value.text)} is listed twice", value.span)
        wordings[value.text] = words
    for value, worded in declared.values:
        words = wordings[value.text]
        if worded and any(words in pair for pair in wordings.items() if pair[0] != value.text):
            raise Mistake(
                f"two values read as {spell(words)}", worded.span, "a reader could not tell them apart"
            )
    return OneOf(tuple(wordings), tuple(wordings.values()))


def wording_of(phrases: Sequence[tree.Phrase], kind: Kind | None) -> Wording:
    parts: dict[str, str] = {}
    for phrase in phrases:
        part, text, span = phrase.part, " ".join(phrase.text.text.split()), phrase.span
        holes = int(part == "unit" or (part == "says" and kind is not Kind.BOOL))
        if part in parts:
            raise Mistake(f"`{part}` is given twice", span)
        if not text or not text.isprintable():
            raise Mistake(f"`{part}` needs some printable text", span)
        if part == "else" and kind is not Kind.BOOL:
            raise Mistake("`else` words the negation of a condition, and this is none", span)
        if part == "else" and not any(other.part == "says" for other in phrases):
            raise Mistake("`else` needs a `says` beside it", span)
        if part == "unit" and kind is not Kind.NUMBER:
            raise Mistake("only a number has a `unit`", span)
        if holes and text.count("{}") != 1:
            example = 'unit "{} kg"' if part == "unit" else 'says "the driver is {} years old"'
            raise Mistake(f"`{part}` needs one {{}}, where the value goes", span, f"such as {example}")
        if not holes and "{}" in text:
            raise Mistake(f"this `{part}` has no value to put in {{}}", span)
        parts[part] = text
    if "else" in parts and parts["else"] == parts["says"]:
        raise Mistake("`says` and `else` have the same words", phrases[-1].span)
    return Wording(parts.get("says"), parts.get("else"), parts.get("called"), parts.get("unit"))
