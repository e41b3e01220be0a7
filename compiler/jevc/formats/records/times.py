"""Times of day and datetimes as people type them and as spreadsheets show them."""

import re
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from typing import Any

import numpy as np

from jevc.formats.records.cells import Ambiguous, BadCell, RangeReader
from jevc.formats.records.dates import DateReader
from jevc.ir.domains import Dates, Range
from jevc.ir.kinds import DAY, Value
from jevc.ir.nodes import Variable

_CLOCK = re.compile(
    r"(?:(?P<day>.*?\S)(?:(?<=\d)[t_]|,? +(?:at +|- +)?))??"
    r"(?P<hour>\d\d?)(?:[:h](?P<minute>\d\d)(?::(?P<seconds>\d\d(?:[.,]\d+)?))?"
    r"|(?:\.(?P<dotted>\d\d))?(?= ?[ap]\.? ?m))"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|uhr|hrs?|h)?"
    r" ?(?P<zone>z|[a-z]{1,4}t|(?:utc|gmt)?[-+]\d\d?(?::?\d\d)?|utc)?"
)


class TimeReader(RangeReader):
    _example = "08:05 or 8:05 PM"

    def __init__(self, fact: Variable, domain: Range) -> None:
        super().__init__(fact, domain)
        first, last = (max(1, end // DAY) for end in (domain.low, domain.high))
        self._days = DateReader(fact, Dates(Fraction(first), Fraction(1), last - first + 1))

    def read(self, raw: Any) -> Value | Ambiguous | None:
        if isinstance(raw, timedelta) and timedelta(0) <= raw < timedelta(1):  # a spreadsheet's [h]:mm
            raw = (datetime.min + timedelta(seconds=raw.total_seconds())).time()
        # As text, these keep their seconds and their zone.
        return super().read(str(raw) if isinstance(raw, datetime | time | np.datetime64) else raw)

    def of_text(self, text: str) -> Value | Ambiguous:
        """A date before it is dropped."""
        day, clock = self._parts(text)
        if day and not self._days.recognises(day):
            raise self._unreadable()
        return clock

    def _unreadable(self) -> BadCell:
        return BadCell(f"is not {self.domain.noun}: write it like {self._example}")

    def _parts(self, text: str) -> tuple[str | None, time]:
        bare = " ".join(text.lower().split()).replace("noon", "12:00")
        if re.fullmatch(r"(0|\d{5})[.,]\d+|\d{5}", bare):
            raise BadCell(
                f"is not {self.domain.noun}. If it is a spreadsheet's count of days, "
                f"format the column to show it like {self._example}"
            )
        if len(bare) > 100 or not (found := _CLOCK.fullmatch(bare)):
            raise self._unreadable()
        if found["zone"]:
            raise BadCell("has a time zone, and jevc converts none: give the local time alone")
        if (found["seconds"] or "").strip("0.,"):
            raise BadCell("has seconds, which can change an answer: round it to the minute")
        hour, minute = int(found["hour"]), int(found["minute"] or found["dotted"] or 0)
        if hour > (12 if found["half"] == "a" else 23) or minute > 59 or (hour, found["half"]) == (0, "p"):
            raise BadCell("is not a time of day: those run from 00:00 to 23:59")
        return found["day"], time(hour % 12 + 12 * (found["half"] == "p") if found["half"] else hour, minute)


class DatetimeReader(TimeReader):
    flag, conventions = DateReader.flag, DateReader.conventions
    _example = "2026-03-31 08:05"

    def of_text(self, text: str) -> datetime | Ambiguous:
        if ":" not in text and self._days.recognises(text):
            raise BadCell(f"has no time of day: write it like {self._example}")
        typed, clock = self._parts(text)
        if not typed:
            raise BadCell(f"has no date: write it like {self._example}")
        day = self._days.of_text(typed)
        if isinstance(day, date):
            return datetime.combine(day, clock)
        days: dict[str, Any] = day.by_convention
        return Ambiguous({order: datetime.combine(each, clock) for order, each in days.items()})
