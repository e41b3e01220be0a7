"""Numbers as English writes them, in digits and in words."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from jevc import limits
from jevc.syntax.source import Span

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {"billion": 10**9, "million": 10**6, "thousand": 1_000, "hundred": 100}
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}


def in_words(number: int) -> str:
    if number < 20:
        return _SMALL[number] if number >= 0 else f"minus {in_words(-number)}"
    if number < 100:
        return _TENS[number // 10 - 2] + f"-{_SMALL[number % 10]}" * bool(number % 10)
    word, scale = next(pair for pair in _SCALES.items() if number >= pair[1])
    return f"{in_words(number // scale)} {word}" + (f" {in_words(number % scale)}" if number % scale else "")


def as_ordinal(words: str) -> str:
    return re.sub(r"\w+$", lambda last: _ORDINALS.get(last[0], re.sub("y$", "ie", last[0]) + "th"), words)


_VALUES = {in_words(number): number for number in (*range(20), *range(20, 100, 10))}
_CARDINALS = {as_ordinal(word): word for word in (*_VALUES, *_SCALES)}


def _either(words: tuple[str, ...]) -> str:
    return rf"(?:{'|'.join((*words, *map(as_ordinal, words)))})(?![^\W_])"


_TWO_DIGITS = rf"(?:(?:{'|'.join(_TENS)})[\s‑-]+{_either(_SMALL[1:10])}|{_either((*_TENS, *_SMALL))})"
_SCALE = rf"\s+{_either(tuple(_SCALES))}"
_NUMERAL = re.compile(
    r"(?P<digits>[0-9]+(?:[.,][0-9]+)*)"
    rf"|(?<![^\W_])(?:{_TWO_DIGITS}|a(?={_SCALE}))(?:{_SCALE}(?:\s+(?:and\s+)?{_TWO_DIGITS})?){{0,8}}",
    re.IGNORECASE | re.ASCII,
)


class Numeral(NamedTuple):
    span: Span
    value: Fraction
    point: str = ""  # the decimal mark that this reading takes; none for words
    is_ordinal: bool = False  # of words


def numerals(text: str) -> Iterator[Numeral]:
    """Each reading of each number: "1.000" is one, or else a thousand."""
    for found in _NUMERAL.finditer(text):
        span = Span(*found.span())
        if not found["digits"]:
            words = re.findall("[a-z]+", found[0].lower())
            yield Numeral(span, Fraction(_value(words)), is_ordinal=words[-1] in _CARDINALS)
        elif len(found[0]) <= 2 * limits.NUMBER_DIGITS:
            for point, comma in (".,", ",."):
                if re.fullmatch(rf"([0-9]{{1,3}}([{comma}][0-9]{{3}})+|[0-9]+)([{point}][0-9]+)?", found[0]):
                    yield Numeral(span, Fraction(found[0].replace(comma, "").replace(point, ".")), point)


def _value(words: list[str]) -> int:
    total = group = 0
    for word in (_CARDINALS.get(word, word) for word in words):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += 1 if word == "a" else _VALUES.get(word, 0)
    return total + group
