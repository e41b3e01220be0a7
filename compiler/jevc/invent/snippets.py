"""Pieces of .jev text with blanks. A blank, such as `{14, 30}` or `{1..6}`, lists the values it may take."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

_STRING = r'"(?:\\.|[^"\\\n])*"'
_BLANK = re.compile(_STRING + r"|#.*|\{([^{}\n]*)\}")
_NAME = re.compile(_STRING + r"|#.*|(?<![\w.])([^\W\d][\w.]*)")
_NUMBER = r"-?\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s+step\s+({_NUMBER}))?")
_MOST_VALUES = 100


def values_of(blank: str) -> list[str]:
    """From the least up."""
    if not (found := _RANGE.fullmatch(blank.strip())):
        values = [value.strip() for value in blank.split(",")]
        if not all(values) or ".." in blank:
            raise ValueError(f"`{{{blank}}}` is no blank; write `{{14, 30, 60}}` or `{{10..50 step 5}}`")
        if re.search(r"\d,\d" if ", " in blank else r"\d,\d{3}\b", blank):
            raise ValueError(
                f"`{{{blank}}}` can be read in two ways; put a space after each comma, "
                "and no comma inside a number: `{1.5, 1000}`"
            )
        are_numbers = all(re.fullmatch(_NUMBER, value) for value in values)
        return sorted(dict.fromkeys(values), key=Decimal if are_numbers else str)
    low, high, step = Decimal(found[1]), Decimal(found[2]), Decimal(found[3] or 1)
    if step <= 0 or not 0 <= (high - low) / step < _MOST_VALUES:
        raise ValueError(f"`{{{blank}}}` must run upwards, through at most {_MOST_VALUES} values")
    return [str(low + step * place) for place in range(int((high - low) / step) + 1)]


def blanks_in(text: str) -> list[list[str]]:
    return [values_of(found[1]) for found in _BLANK.finditer(text) if found[1] is not None]


def before_blank(text: str) -> str:
    return next(text[: found.start()] for found in _BLANK.finditer(text) if found[1] is not None)


def filled(text: str, choose: Callable[[Sequence[str]], str]) -> str:
    return _BLANK.sub(lambda found: found[0] if found[1] is None else choose(values_of(found[1])), text)


def names_in(text: str) -> list[str]:
    """Every word outside the strings, keywords too."""
    return [found[1] for found in _NAME.finditer(text) if found[1]]


def outermost(text: str) -> str:
    """The text, with as many `_` in place of each string and each parenthesis."""
    text = re.sub(_STRING, lambda found: "_" * len(found[0]), text)
    while (flatter := re.sub(r"\([^()]*\)", lambda found: "_" * len(found[0]), text)) != text:
        text = flatter
    return text
