"""The filters, tests, methods and operators that a template may use. What is not listed is not there."""

import math
import operator
from collections.abc import Callable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from functools import wraps
from typing import Any

from jinja2 import Environment, Undefined, filters, pass_environment, tests
from jinja2.utils import Cycler, Joiner, Namespace

from jevc.text.templates.meter import (
    OPERATION,
    TemplateFault,
    check_digits,
    check_length,
    check_turns,
    exact,
    size,
    spend,
    weighed,
)
from jevc.text.templates.printing import Absent, as_json, joined, percent_formatted, printed

Function = Callable[..., Any]

_QUOTIENT = Context(prec=16, rounding=ROUND_HALF_UP)
_ROUNDINGS = {"common": ROUND_HALF_UP, "ceil": ROUND_CEILING, "floor": ROUND_FLOOR}


def metered(function: Function) -> Function:
    """The function, paying for what it takes and for what it gives."""

    @wraps(function)
    def paying(*arguments: Any, **options: Any) -> Any:
        sizes = [size(argument) for argument in (*arguments, *options.values())]
        total, largest = sum(sizes), max(sizes, default=0)
        # Searching one text for another can take as long as the product of their lengths.
        spend(3 * OPERATION + total + largest * (total - largest) // 100)
        result = function(*map(exact, arguments), **options)
        if isinstance(result, Iterator):
            result = list(result)
        # Markup has methods of its own, which the limits do not cover.
        return weighed(
            str.__str__(result) if hasattr(result, "__html__") and isinstance(result, str) else result
        )

    return paying


def _on_text(function: Function) -> Function:
    """The filter, given its value as printed."""
    place = 1 if hasattr(function, "jinja_pass_arg") else 0

    @wraps(function)
    def printing(*arguments: Any, **options: Any) -> Any:
        return function(*arguments[:place], printed(arguments[place]), *arguments[place + 1 :], **options)

    return printing


def _padding(method: Function, default: int | None = None) -> Function:
    def pad(text: str, width: Any = default, *fill: str) -> Any:
        check_length(width)
        return method(text, width, *fill)

    return pad


def _replace(text: str, old: Any, new: Any, count: int | None = None) -> str:
    old, new = printed(old), printed(new)
    check_length(text.count(old) * (len(new) - len(old)))
    return text.replace(old, new, -1 if count is None else count)


def _indent(text: str, width: int | str = 4, first: bool = False, blank: bool = False) -> str:
    check_length((len(text.splitlines()) + 1) * (len(width) if isinstance(width, str) else width))
    return filters.do_indent(text, width, first, blank)


@pass_environment
def _wordwrap(environment: Environment, text: str, width: int = 79, *more: Any, **options: Any) -> str:
    spend(sum(OPERATION + len(word) ** 2 for word in text.split(" ")) + 5 * len(text))
    check_length(max((size(option) for option in (*more, *options.values())), default=1) * len(text))
    return filters.do_wordwrap(environment, text, width, *more, **options)


@pass_environment
def _join(environment: Environment, parts: Any, d: Any = "", attribute: Any = None) -> str:
    if attribute is not None:
        parts = map(filters.make_attrgetter(environment, attribute), parts)
    return joined(parts, printed(d))


@pass_environment
def _sum(environment: Environment, parts: Any, attribute: Any = None, start: Any = 0) -> Any:
    if attribute is not None:
        parts = map(filters.make_attrgetter(environment, attribute), parts)
    return sum(map(exact, parts), _number(start))


@pass_environment
def _unique(environment: Environment, parts: Any, *more: Any, **options: Any) -> Any:
    spend(len(parts) ** 2 // 10)  # numbers can be chosen so that all their hashes collide
    return filters.do_unique(environment, parts, *more, **options)


def _batch(parts: Any, linecount: int, fill_with: Any = None) -> Any:
    check_turns(linecount)
    return filters.do_batch(parts, linecount, fill_with)


def _slice(parts: Any, slices: int, fill_with: Any = None) -> Any:
    check_turns(slices)
    return filters.sync_do_slice(parts, slices, fill_with)


def _round(value: Any, precision: int = 0, method: str = "common") -> Any:
    check_digits(abs(precision))
    if method not in _ROUNDINGS:
        raise TemplateFault('the method of round is "common", "ceil" or "floor"')
    rounded = Decimal(_number(value)).quantize(Decimal(1).scaleb(-precision), _ROUNDINGS[method])
    return int(rounded) if isinstance(value, int) or precision <= 0 else rounded


def _number(value: Any) -> Any:
    if not isinstance(value, int | Decimal | float):
        raise TemplateFault(f'the template needs a number where it has "{printed(value)[:40]}"')
    return exact(value)


def _range(*bounds: int) -> range:
    numbers = range(*bounds)
    check_turns(len(numbers[: 10**9]))
    return numbers


def _add(left: Any, right: Any) -> Any:
    return joined((left, right)) if isinstance(left, str) and isinstance(right, str) else left + right


def _multiply(left: Any, right: Any) -> Any:
    for repeated, times in (left, right), (right, left):
        if isinstance(repeated, str | list | tuple) and isinstance(times, int):
            repeated = printed(repeated) if isinstance(repeated, str) else repeated
            check_length(size(repeated) * times)
            return repeated * times
    return left * right


def _divide(left: Any, right: Any) -> Any:
    """Exact where the quotient ends, and to 16 digits where it does not."""
    quotient = Decimal(_number(left)) / _number(right)
    return quotient if len(quotient.as_tuple().digits) < 100 else _QUOTIENT.plus(quotient)


def _floor_divide(left: Any, right: Any) -> Any:
    # Decimal's own operator rounds toward zero, unlike int's.
    return math.floor(Decimal(_number(left)) / _number(right))


def _modulo(left: Any, right: Any) -> Any:
    if isinstance(left, str):
        return percent_formatted(printed(left), right)
    return left - right * _floor_divide(left, right)


def _power(base: Any, exponent: Any) -> Any:
    if _number(base):
        check_digits(abs(math.log10(abs(base)) * float(_number(exponent))))
    if isinstance(base, int) and isinstance(exponent, int) and exponent >= 0:
        return base**exponent
    spend(100 * OPERATION)
    if exponent == int(exponent):
        return _divide(Decimal(base) ** exponent, 1)
    return _QUOTIENT.power(_QUOTIENT.plus(base), _QUOTIENT.plus(exponent)).normalize()


OPERATORS: dict[str, Function] = {
    "+": _add,
    "-": operator.sub,
    "*": _multiply,
    "/": _divide,
    "//": _floor_divide,
    "%": _modulo,
    "**": _power,
}

GLOBALS: dict[str, Function] = {
    "range": _range,
    "dict": lambda **entries: weighed(entries),
    "namespace": lambda **entries: Namespace(entries),
    "cycler": Cycler,
    "joiner": Joiner,
}

_PLAIN_METHODS = """capitalize casefold count endswith find index isalnum isalpha isdigit islower isspace
    isupper lower lstrip partition removeprefix removesuffix rfind rpartition rsplit rstrip split splitlines
    startswith strip swapcase title upper"""
TEXT_METHODS: dict[str, Function] = {
    **{name: getattr(str, name) for name in _PLAIN_METHODS.split()},
    **{name: _padding(getattr(str, name)) for name in ("center", "ljust", "rjust", "zfill")},
    "join": lambda separator, parts: joined(parts, separator),
    "replace": _replace,
}

_PLAIN_TEXT_FILTERS = "capitalize e escape forceescape lower safe string title trim truncate upper wordcount"
_TEXT_FILTERS: dict[str, Function] = {
    **{name: filters.FILTERS[name] for name in _PLAIN_TEXT_FILTERS.split()},
    "center": _padding(str.center, 80),
    "format": lambda layout, *values, **named: percent_formatted(layout, named or values),
    "indent": _indent,
    "replace": _replace,
    "wordwrap": _wordwrap,
}
_PLAIN_FILTERS = """abs dictsort filesizeformat float groupby int items list map max min reject rejectattr
    reverse select selectattr sort"""
_OTHER_FILTERS: dict[str, Function] = {
    **{name: filters.FILTERS[name] for name in _PLAIN_FILTERS.split()},
    "batch": _batch,
    "join": _join,
    "round": _round,
    "slice": _slice,
    "sum": _sum,
    "tojson": as_json,
    "unique": _unique,
}
FILTERS: dict[str, Function] = {
    **{name: metered(_on_text(function)) for name, function in _TEXT_FILTERS.items()},
    **{name: metered(function) for name, function in _OTHER_FILTERS.items()},
    # These take no longer on a large value than on a small one.
    **{name: filters.FILTERS[name] for name in ("count", "d", "default", "first", "last", "length")},
}

_COMPARING_TESTS = "in == eq equalto != ne > gt greaterthan ge >= < lt lessthan <= le"
_KIND_TESTS = "defined undefined boolean false true integer string mapping number sequence iterable callable"
_TESTS: dict[str, Any] = tests.TESTS
TESTS: dict[str, Function] = {
    **{name: _TESTS[name] for name in _KIND_TESTS.split()},
    **{name: metered(_TESTS[name]) for name in _COMPARING_TESTS.split()},
    **{name: metered(_on_text(_TESTS[name])) for name in ("lower", "upper")},
    "divisibleby": lambda value, num: _number(value) % _number(num) == 0,
    "even": lambda value: _number(value) % 2 == 0,
    "odd": lambda value: abs(_number(value)) % 2 == 1,
    "float": lambda value: isinstance(value, Decimal | float),
    "none": lambda value: value is None or isinstance(value, Absent),
    # Whether two equal numbers or texts are one object is an accident of the interpreter.
    "sameas": lambda value, other: value is other and (other is None or isinstance(other, bool | Undefined)),
}
