"""Types and wording as declared, to domains and `Wording`."""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from jevc import limits
from jevc.ir import moments
from jevc.ir.domains import NAMED, RANGES, Domain, FreeText, OneOf, Range
from jevc.ir.kinds import Kind, spell
from jevc.ir.nodes import Constant, Wording
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, warning
from jevc.syntax.source import Span

# Takes a slip that leaves the name usable, so that other mistakes are still found.
Report = Callable[[Diagnostic], None]


def literal(expression: ast.Expression) -> Constant | None:
    """The constant that an expression spells, if it is only that."""
    span = expression.span
    match expression:
        case ast.Number(text=text):
            return Constant(span, Kind.NUMBER, Fraction(text), len(text.partition(".")[2]))
        case ast.Date():
            return moments.literal(expression)
        case ast.String(text=text):
            return Constant(span, Kind.SYMBOL, text)
        case ast.Boolean(value=value):
            return Constant(span, Kind.BOOL, value)
        case ast.Unary(operator="+" | "-" as sign, operand=ast.Number(text=text)):
            return Constant(span, Kind.NUMBER, Fraction(sign + text), len(text.partition(".")[2]))
    return None


def empty_range(span: Span) -> Mistake:
    return Mistake("this range is empty: it ends before it starts", span, "put the smaller end first")


def domain_of(
    declared: ast.NamedType | ast.RangeType | ast.OneOfType | ast.CodeType, report: Report
) -> Domain:
    match declared:
        case ast.NamedType():
            return NAMED[declared.kind]
        case ast.RangeType():
            return _range(declared, report)
        case ast.OneOfType():
            return _one_of(declared, report)
        case ast.CodeType(pattern=pattern):
            if not 1 <= pattern.text.count("#") <= limits.CODE_DIGITS:
                message = f"a code has 1 to {limits.CODE_DIGITS} `#` marks, one for each digit"
                raise Mistake(message, pattern.span, 'such as "ORD-#####"')
            parts = re.findall("#|[^#]+", pattern.text)
            return FreeText(tuple(tuple(string.digits) if part == "#" else (part,) for part in parts))


def _range(declared: ast.RangeType, report: Report) -> Range:
    kind = moments.KINDS.get(declared.kind, Kind.NUMBER)
    (low, low_digits), (high, high_digits) = _bound(declared.low, kind), _bound(declared.high, kind)
    step, step_digits = _step(declared.step, kind) if declared.step else (None, 0)
    digits = max(low_digits, high_digits, step_digits)
    if digits and declared.kind != "decimal":
        hint = (
            f"a step is in {moments.TICKS[kind]}"
            if kind in moments.TICKS
            else "write `decimal` for a range with fractions"
        )
        raise Mistake(f"`{declared.kind}` counts in whole steps", declared.span, hint)
    if low > high:
        raise empty_range(declared.span)
    if declared.step and step is not None and step <= 0:
        raise Mistake("a step must be more than 0", declared.step.span)
    step = step or Fraction(1, 10**digits)
    size = (high - low) // step + 1
    if size > limits.RANGE_SIZE:
        message = f"a range may hold at most {limits.RANGE_SIZE:,} values"
        raise Mistake(message, declared.span, "give it a `step`")
    domain = RANGES[declared.kind](low, step, size, digits)
    if domain.high != high:
        hint = f"the last value is {domain.label(size - 1)}"
        report(warning("the steps do not land on the end of the range", declared.high.span, hint))
    return domain


def _step(step: ast.Expression, kind: Kind) -> tuple[Fraction, int]:
    if not isinstance(step, ast.Duration):
        return _bound(step, Kind.NUMBER)
    count, digits = _bound(step.count, Kind.NUMBER)
    return count * moments.length(step, kind), digits


def _bound(expression: ast.Expression, kind: Kind) -> tuple[Fraction, int]:
    constant = literal(expression)
    if constant is None or constant.kind is not kind or not isinstance(constant.value, Fraction):
        example = moments.EXAMPLES.get(kind, "100")
        hint = "a range is made of plain values; put anything else in an `assume`"
        message = f"expected {kind.value} such as {example}"
        raise Mistake(message, expression.span, "" if constant else hint)
    return constant.value, constant.digits


def _one_of(declared: ast.OneOfType, report: Report) -> OneOf:
    if len(declared.values) > limits.VALUES:
        message = f"a `one of` may have at most {limits.VALUES:,} values"
        raise Mistake(message, declared.values[limits.VALUES][0].span, "this is one too many")
    wordings: dict[str, ast.String] = {}
    for value, worded in declared.values:
        if not value.text.strip() or not (worded or value).text.strip():
            hint = "an empty cell means that a fact is unknown"
            report(Diagnostic("a value cannot be empty", (worded or value).span, hint))
        elif value.text in wordings:
            report(Diagnostic(f"{spell(value.text)} is listed twice", value.span))
        wordings.setdefault(value.text, worded or value)
    readers = Counter(text for value, words in wordings.items() for text in {value, words.text})
    for symbol, words in reversed(wordings.items()):
        if words.text != symbol and readers.pop(words.text, 0) > 1:
            hint = "a reader could not tell them apart"
            report(Diagnostic(f"two values read as {spell(words.text)}", words.span, hint))
    return OneOf(tuple(wordings), tuple(words.text for words in wordings.values()))


def wording_of(phrases: Sequence[ast.Phrase], kind: Kind | None, report: Report) -> Wording:
    parts: dict[str, str] = {}
    told: dict[str, tuple[str, ...]] = {}
    for above, phrase in zip(["", *(phrase.part for phrase in phrases)], phrases, strict=False):
        text = " ".join(phrase.text.text.split())
        if phrase.part == "per":
            continue
        if phrase.part == "tells" or (above, phrase.part) == ("tells", "else"):
            told[phrase.part] = told.get(phrase.part, ()) + _sentences(phrase, kind, report)
        elif fault := next(_faults(phrase.part, text, kind, parts), None):
            report(Diagnostic(fault[0], phrase.span, fault[1]))
        elif phrase.others:
            hint = "only the `else` of a `tells` has several"
            report(Diagnostic("this `else` has one wording", phrase.others[0].span, hint))
        else:
            parts[phrase.part] = text
    if kind is Kind.BOOL and list(told) == ["tells"]:
        span = next(phrase.span for phrase in phrases if phrase.part == "tells")
        report(Diagnostic("this does not tell the opposite", span, 'add: else "The sentence for false."'))
    sentences = told.get("tells", ()), told.get("else", ())
    return Wording(parts.get("says"), parts.get("else"), parts.get("called"), parts.get("unit"), *sentences)


def _sentences(phrase: ast.Phrase, kind: Kind | None, report: Report) -> tuple[str, ...]:
    """Those of a `tells`, or of its `else`, that are sound."""
    sound = []
    for string_ in phrase.texts:
        text = " ".join(string_.text.split())
        if fault := next(_faults(phrase.part, text, kind, {}), None):
            report(Diagnostic(fault[0], string_.span, fault[1]))
        else:
            sound.append(text)
    return tuple(sound)


def _faults(part: str, text: str, kind: Kind | None, earlier: dict[str, str]) -> Iterator[tuple[str, str]]:
    """What is wrong with one phrase, each with its hint."""
    takes_a_value = part == "unit" or (part in ("says", "tells") and kind is not Kind.BOOL)
    if part in earlier:
        yield f"`{part}` is given twice", ""
    if not text or not re.sub("[\u200c-\u200f\xad]", "", text).isprintable():
        yield f"`{part}` needs some printable text", ""
    if part == "else" and kind is not Kind.BOOL:
        yield "only a condition has an `else`", "the compiler words the opposite of a comparison itself"
    if part == "unit" and kind is not Kind.NUMBER:
        yield "only a number has a `unit`", ""
    if takes_a_value and text.count("{}") != 1:
        example = 'unit "{} kg"' if part == "unit" else 'says "the driver is {} years old"'
        example = 'tells "I am {} years old."' if part == "tells" else example
        yield f"`{part}` needs one {{}}, where the value goes", f"such as {example}"
    if not takes_a_value and "{}" in text:
        example = 'called "the delivery date"' if part == "called" else f'{part} "the licence is valid"'
        yield f"this `{part}` has no value to put in {{}}", f"write plain words, such as {example}"
    if part in ("says", "else") and text in (earlier.get("says"), earlier.get("else")):
        yield "`says` and `else` have the same words", "`else` says the opposite"
