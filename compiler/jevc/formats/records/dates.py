"""Dates as people type them and as spreadsheets show them."""

import re
from contextlib import suppress
from datetime import date

from jevc.formats.records.cells import Ambiguous, BadCell, RangeReader
from jevc.ir.domains import Range

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for spelling in (name, name[:3])
} | {"sept": 9}
_WEEKDAY = re.compile(r"^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b[.,]* *")
_TIME = re.compile(r"(t|,? (at )?)\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d(:?\d\d)?)?$")
_FILLING = re.compile(r"(?<=\d)(st|nd|rd|th)\b|\bof\b")
_GAP = re.compile(r"[-/.,\s年月日]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)")
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_NOT_A_DATE = "is not a date: write it like 2026-03-31"


class DateReader(RangeReader):
    flag = "dates"
    conventions = ("dmy", "mdy", "ymd")

    def of_text(self, text: str) -> date | Ambiguous:
        """The day that the text names. A time of day after it is dropped."""
        if _ISO.fullmatch(text):  # nearly every cell, so it is worth a short cut
            with suppress(ValueError):
                return date.fromisoformat(text)
        if len(text) > 100:
            raise BadCell(_NOT_A_DATE)
        bare = _FILLING.sub("", _TIME.sub("", _WEEKDAY.sub("", text.lower())))
        if re.fullmatch(r"\d{5}(\.\d+)?", bare):
            raise BadCell("is not a date. If it is a spreadsheet's day number, format the column as dates")
        if re.fullmatch(r"[12]\d{7}", bare):
            bare = f"{bare[:4]}-{bare[4:6]}-{bare[6:]}"
        parts = [part for part in _GAP.split(bare) if part]
        if len(parts) != 3 or not all(part.isdecimal() or part in _MONTHS for part in parts):
            raise BadCell(_NOT_A_DATE)
        named = any(part in _MONTHS for part in parts)
        short_year = all(len(part) <= 2 or part in _MONTHS for part in parts)
        # Nobody writes 31-Mar-26 with the year first.
        orders = self.conventions[:2] if named and short_year else self.conventions
        days = {order: day for order in orders if (day := _day(parts, order, self.domain))}
        if not days:
            raise BadCell("is not a day of the calendar")
        return next(iter(days.values())) if named or len(parts[0]) == 4 else Ambiguous(dict(days))


def _day(parts: list[str], order: str, domain: Range) -> date | None:
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    if not (year.isdecimal() and len(year) in (2, 4) and day.isdecimal() and len(day) <= 2):
        return None
    if month.isdecimal() and len(month) > 2:
        return None
    full = int(year) if len(year) == 4 else _full_year(int(year), order, domain)
    try:
        return date(full, _MONTHS.get(month) or int(month), int(day)) if full else None
    except (ValueError, OverflowError):
        return None


def _full_year(short: int, order: str, domain: Range) -> int | None:
    """The century is the one nearer to the fact's range."""
    first, last = (date.fromordinal(int(end)).year for end in (domain.low, domain.high))
    (distance, year), (other, _) = sorted(
        (max(first - year, year - last, 0), year) for year in (1900 + short, 2000 + short)
    )
    if order == "ymd":  # a rare spelling, which counts only where the range bears it out
        return year if distance == 0 < other else None
    if distance == other:
        raise BadCell(f"may be in {1900 + short} or {2000 + short}: write the year with four digits")
    return year
