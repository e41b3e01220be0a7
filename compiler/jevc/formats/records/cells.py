"""One cell, of whatever type the file gave it, as a value of one fact."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

import numpy as np

from jevc.ir.domains import Domain, FreeText, OneOf, Range
from jevc.ir.kinds import Value, decimal, number_of, places, plain
from jevc.ir.nodes import Variable
from jevc.syntax.diagnostics import suggest

LISTED = 8

_UNKNOWN = {"", "null", "none", "nil", "na", "n/a", "#n/a", "<na>", "nan", "nat", "\\n", "unknown", "?"}
_UNKNOWN |= {"-", "--", "–", "—"}
# A spreadsheet saves TRUE and FALSE in the language of its menus.
_TRUE = "true t yes y on 1 1.0 wahr vrai verdadero vero verdadeiro waar ja oui sí sim"
_FALSE = "false f no n off 0 0.0 falsch faux falso onwaar nein nee non não"
_TRUTHS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_WORD_GAP = re.compile(r"[\s_]+|(?<=[^\W\d])-(?=\w)|(?<=\w)-(?=[^\W\d])")
_QUOTES = str.maketrans("‘’“”–—", "''\"\"--")


class BadCell(Exception):
    """The message goes on from the cell's text: "is not a number"."""


@dataclass(frozen=True, slots=True)
class Ambiguous:
    """A cell whose meaning hangs on a convention: its value under each one that can read it."""

    by_convention: dict[str, Value]
    likely: str | None = None  # the only one that gives an int fact a whole number in its range


class Unreadable(str):
    """A cell that holds no value at all. The text says why."""


class Unread(FreeText):
    """Takes any text, which nobody will look at. A reader may leave its column out."""


@dataclass(frozen=True)
class AnyText(FreeText):
    """Takes any text, but spells a cell that matches one of the usual values as that value."""

    usual: OneOf


def quoted(text: object) -> str:
    """A cell or a name, short and on one line."""
    line = " ".join(str(text)[:200].split())
    return f'"{line}"' if len(line) <= 60 else f'"{line[:57]}..."'


def listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - LISTED:,} more" if len(names) > LISTED else ""
    return ", ".join(names[:LISTED]) + more


def _tidy(text: str) -> str:
    return text.strip() if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).strip()


def _folded(text: str) -> str:
    return _WORD_GAP.sub(" ", _tidy(text).casefold().translate(_QUOTES))


def _plain_cell(cell: Any) -> bool | Decimal | date | str | None:
    """A cell of any library's type as one of Python's own. A float means its shortest repr."""
    match cell:
        case Unreadable():
            raise BadCell(cell)
        case Enum():
            return _plain_cell(cell.value)
        case None | bool() | str():
            return cell
        case Decimal():
            return None if cell.is_nan() else cell
        case int():
            return Decimal(cell)
        case float() | np.floating():
            return _plain_cell(Decimal(str(cell)))
        case Fraction() if (digits := places(cell)) is not None:
            return decimal(cell, digits)
        case np.datetime64():
            return _plain_cell(cell.astype("datetime64[D]").item())
        case np.bool_() | np.integer():
            return _plain_cell(cell.item())
        case _ if type(cell).__name__ in ("NAType", "NaTType"):  # pandas' nulls
            return None
        case date():
            return cell.date() if isinstance(cell, datetime) else cell
        case time():
            return plain(cell)
        case list() | tuple() | Mapping():
            raise BadCell("is more than one value")
    raise BadCell(f"is a {type(cell).__name__}, which no fact can hold")


class Reader(ABC):
    """Reads the cells of one fact. Each type has a reader."""

    flag = ""  # the option that settles an ambiguous cell
    conventions: tuple[str, ...] = ()  # the values of that option

    def __init__(self, fact: Variable, domain: Domain) -> None:
        self.fact, self.domain = fact, domain

    def read(self, raw: Any) -> Value | Ambiguous | None:
        """The cell's value, or None if it is unknown. Raises BadCell."""
        cell = raw if type(raw) is str else _plain_cell(raw)
        if isinstance(cell, Decimal):
            return self.of_number(cell)
        return None if cell is None else self._of_spelling(cell if isinstance(cell, str) else plain(cell))

    def read_plain(self, cells: Sequence[Any], convention: str | None) -> list[Value | None]:
        """A short cut for a column in which few cells repeat. Each None is left to `read`."""
        return [None] * len(cells)

    def recognises(self, raw: Any) -> bool:
        """Whether the cell holds a value of the fact, which is not one that takes any text."""
        with suppress(BadCell):
            return not isinstance(self.domain, FreeText) and self.read(raw) is not None
        return False

    def refuses(self, raw: Any) -> bool:
        with suppress(BadCell):
            self.read(raw)
            return False
        return True

    def of_number(self, number: Decimal) -> Value | Ambiguous | None:
        if not number.is_finite() or abs(number.adjusted()) > 100:
            raise BadCell("is not a value of this fact")
        return self._of_spelling(plain(number))

    def _of_spelling(self, text: str) -> Value | Ambiguous | None:
        return None if (text := _tidy(text)).lower() in _UNKNOWN else self.of_text(text)

    @abstractmethod
    def of_text(self, text: str) -> Value | Ambiguous | None: ...

    def checked(self, value: Value) -> Value:
        """The meaning that was chosen for an ambiguous cell, unless the fact cannot hold it."""
        return value

    def out_of_range(self, value: Value) -> str | None:
        return None

    def surely_in_range(self, values: Sequence[Any]) -> bool:
        """A quick test of many. Where it fails, `out_of_range` has the last word."""
        return False


class RangeReader(Reader):
    domain: Range

    def __init__(self, fact: Variable, domain: Range) -> None:
        super().__init__(fact, domain)
        self._scale = 10**domain.digits  # whole numbers compare much faster than fractions
        self._bounds = [int(number * self._scale) for number in (domain.low, domain.high, domain.step)]

    def out_of_range(self, value: Any) -> str | None:
        low, high, step = self._bounds
        top, bottom = (number_of(value) if isinstance(value, date | time) else value).as_integer_ratio()
        if not low * bottom <= top * self._scale <= high * bottom:
            return "outside"
        return "between the steps of" if (top * self._scale - low * bottom) % (step * bottom) else None


class BoolReader(Reader):
    def of_text(self, text: str) -> bool:
        truth = _TRUTHS.get(re.sub(r"(?<=[01])[.,]0+$", "", text.lower()).removesuffix("."))
        if truth is None:
            raise BadCell("is neither true nor false: write true, false, yes, no, 1 or 0")
        return truth


class TextReader(Reader):
    def of_text(self, text: str) -> str | None:
        if _SURROGATE.search(text):
            raise BadCell("is not valid Unicode text")
        return unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip() or None

    def _of_spelling(self, text: str) -> str | None:
        return self.of_text(text)  # "None" may be a name


class AnyTextReader(TextReader):
    def __init__(self, fact: Variable, domain: AnyText) -> None:
        super().__init__(fact, domain)
        self._usual = OneOfReader(fact, domain.usual)

    def of_text(self, text: str) -> str | None:
        with suppress(BadCell):
            if value := self._usual.of_text(text):
                return value
        return super().of_text(text)


class OneOfReader(TextReader):
    def __init__(self, fact: Variable, domain: OneOf) -> None:
        super().__init__(fact, domain)
        self._values = domain.values
        self._exactly: dict[str, str] = {}
        self._loosely: dict[str, set[str]] = {}
        for spellings in domain.wordings, domain.values:
            for spelling, value in zip(spellings, domain.values, strict=True):
                self._loosely.setdefault(_folded(spelling), set()).add(value)
                if spellings is domain.values or spellings.count(spelling) == 1:
                    self._exactly[spelling] = value

    def of_text(self, text: str) -> str | None:
        for spelling in text, text.strip():
            if spelling in self._exactly:
                return self._exactly[spelling]
        folded = _folded(text)
        # A spreadsheet or a data frame turns "2" into 2.0, and YAML turns "yes" into true.
        retyped = {"true": "yes", "false": "no"}.get(folded) or re.sub(r"(?<=\d)\.0+$", "", folded)
        values = self._loosely.get(folded) or self._loosely.get(retyped) or set()
        if len(values) == 1:
            return next(iter(values))
        if values:
            raise BadCell(f"may be any of {listed(map(quoted, sorted(values)))}: write it exactly")
        if folded in _UNKNOWN:
            return None
        hint = suggest(text[:200].strip(), self._exactly, '"')
        known = f"its values are {listed(map(quoted, self._values))}"
        raise BadCell(f"is not a value of {self.fact.name}; {hint or known}")
