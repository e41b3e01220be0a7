"""One cell, of whatever type the file gave it, as a value of one fact."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

import numpy as np

from jevc.formats.records.dates import date_of
from jevc.formats.records.heading import listed, quoted
from jevc.formats.records.numbers import Numbers
from jevc.formats.records.readings import BadCell, Readings
from jevc.ir.domains import Decimals, Flag, FreeText, OneOf, Range
from jevc.ir.kinds import Value, decimal, places, plain
from jevc.ir.nodes import Variable
from jevc.syntax.diagnostics import suggest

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


class Unreadable(str):
    """A cell that holds no value at all. The text says why."""


@dataclass(frozen=True)
class AnyText(FreeText):
    """Takes any text, but spells a cell that matches one of the usual values as that value."""

    usual: OneOf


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
        case list() | tuple() | Mapping():
            raise BadCell("is more than one value")
    raise BadCell(f"is a {type(cell).__name__}, which no fact can hold")


class CellParser:
    def __init__(self, fact: Variable) -> None:
        self.fact = fact
        domain = fact.domain.usual if isinstance(fact.domain, AnyText) else fact.domain
        self._numbers = Numbers(fact, domain) if isinstance(domain, Decimals) else None
        self._exactly: dict[str, str] = {}
        self._loosely: dict[str, set[str]] = {}
        if isinstance(domain, OneOf):
            for spellings in domain.wordings, domain.values:
                for spelling, value in zip(spellings, domain.values, strict=True):
                    self._loosely.setdefault(_folded(spelling), set()).add(value)
                    if spellings is domain.values or spellings.count(spelling) == 1:
                        self._exactly[spelling] = value

    def parse(self, raw: Any) -> Value | Readings | None:
        """The cell's value, or None if it is unknown. Raises BadCell."""
        cell = raw if type(raw) is str else _plain_cell(raw)
        if cell is None:
            return None
        domain = self.fact.domain
        if isinstance(cell, Decimal):
            if self._numbers:
                return self._numbers.of_number(cell)
            if not cell.is_finite() or abs(cell.adjusted()) > 100:
                raise BadCell("is not a value of this fact")
        text = cell if isinstance(cell, str) else plain(cell)
        if isinstance(domain, OneOf):
            return self._one_of(text, domain)
        if isinstance(domain, AnyText):
            with suppress(BadCell):
                if value := self._one_of(text, domain.usual):
                    return value
        if not isinstance(domain, (Flag, Range)):
            if _SURROGATE.search(text):
                raise BadCell("is not valid Unicode text")
            return unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip() or None
        text = _tidy(text)
        if text.lower() in _UNKNOWN:
            return None
        if isinstance(domain, Range):
            return self._numbers.of_text(text) if self._numbers else date_of(text, domain)
        truth = _TRUTHS.get(re.sub(r"(?<=[01])[.,]0+$", "", text.lower()).removesuffix("."))
        if truth is None:
            raise BadCell("is neither true nor false: write true, false, yes, no, 1 or 0")
        return truth

    def checked(self, reading: Value) -> Value:
        """The reading that was chosen among several, unless it is a fraction for an int."""
        return self._numbers.of_number(reading) if self._numbers and isinstance(reading, Decimal) else reading

    def _one_of(self, text: str, domain: OneOf) -> str | None:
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
        known = f"its values are {listed(map(quoted, domain.values))}"
        raise BadCell(f"is not a value of {self.fact.name}; {hint or known}")
